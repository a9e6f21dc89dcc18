#include "game/placer.h"

void placer_init(Placer *placer, const Rules *rules) {
    placer->rules = rules;
    for (int size = 0; size < rules->size_count; size++)
        placer->choices[size] = bows_list(rules->on_board[size], size, placer->placements[size]);
}

bool placer_try(const Placer *placer, Rng *rng, Layout *layout) {
    const Rules *rules = placer->rules;
    Bitboard taken = NO_CELLS;
    int placed = 0;
    for (int size = 0; size < rules->size_count; size++) {
        if (!placer->choices[size])
            return false;
        for (int twin = 0; twin < rules->ships_of[size]; twin++) {
            Placement ship = placer->placements[size][rng_below(rng, placer->choices[size])];
            if (bb_any(rules->halo[ship] & taken))
                return false;
            taken |= rules->cells[ship];
            layout->ships[placed++] = ship;
        }
    }
    return true;
}

Layout placer_deal(const Placer *placer, uint64_t seed, uint64_t game) {
    Rng rng = rng_for(seed, STREAM_LAYOUT, game);
    Layout layout = {{0}};
    while (!placer_try(placer, &rng, &layout)) {
    }
    return layout;
}

int64_t placer_successes(const Placer *placer, int64_t attempts, int64_t enough) {
    Rng rng = rng_for(0, STREAM_LAYOUT, 0);
    Layout layout;
    int64_t successes = 0;
    while (attempts-- > 0 && successes < enough)
        successes += placer_try(placer, &rng, &layout);
    return successes;
}
