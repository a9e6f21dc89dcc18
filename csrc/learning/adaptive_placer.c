#include "learning/adaptive_placer.h"

#include "base/memory.h"
#include "odds/aim.h"
#include "odds/approximating/density.h"
#include "odds/silent_sinkings.h"

enum { USUAL_GAMES = 64 / WORK_DIVISOR + 1 };

/* A deal draws DRAWS layouts, and takes the one that lasts longest over FLIPS mirror images. */
enum { DRAWS = 6, FLIPS = 4 };

/* A placement's weight is its rate of being searched to the power of -2^SQUARINGS. */
enum { SQUARINGS = 3 };

#define HISTORY_KEPT 0.97f

/* The open turns that it takes for a cell's own counts to outweigh those of its mirror images, and
 * for those to outweigh the prior that a shooter fires where most ships could lie. */
#define OWN_PSEUDOCOUNT 400.0f
#define MIRRORED_PSEUDOCOUNT 8.0f

/* In units of the fallback's mean game: how long a fleet must last to break even, the CUSUM at
 * which the placer rests, and what each duel of rest subtracts from it. */
#define PAR 0.97f
#define CUSUM_THRESHOLD 0.6f
#define REST 0.03f

/* Plays a game to its end as `hard` would, or `expert` under a salvo rule. Returns its shots. */
static int finish(const AdaptivePlacer *adaptive, Position *position, Referee *referee) {
    Salvo salvo;
    salvo.disarms = adaptive->firing.shots == ONE_FOR_EACH_SHIP;
    int count = salvo.disarms ? position->rules->ship_count : adaptive->firing.shots;
    while (!referee_all_sunk(referee)) {
        Position guess;
        int unshot = position->rules->cell_count - position->shot_count;
        if ((salvo.count = count < unshot ? count : unshot) > 1)
            aim_to_win(position, &salvo);
        else
            salvo.cells[0] = bb_first(densest_cells(presume_sinkings(position, &guess)));
        salvo_simulate(&salvo, referee, position);
    }
    return position->shot_count;
}

static int shots_to_sink(const AdaptivePlacer *adaptive, const Layout *layout) {
    const Rules *rules = adaptive->index.rules;
    Position position;
    position_start(&position, rules);
    Referee referee;
    referee_start(&referee, rules, layout);
    return finish(adaptive, &position, &referee);
}

AdaptivePlacer *adaptive_create(const Placer *fallback, Firing firing) {
    AdaptivePlacer *adaptive = allocate_zeros(sizeof *adaptive);
    if (!adaptive)
        return NULL;
    adaptive->fallback = fallback, adaptive->firing = firing;
    placement_index_init(&adaptive->index, fallback->rules);
    for (uint64_t game = 0; game < USUAL_GAMES; game++) {
        adaptive->layout = placer_deal(fallback, UINT64_MAX, game);
        adaptive->usual_shots += (float)shots_to_sink(adaptive, &adaptive->layout) / USUAL_GAMES;
    }
    return adaptive;
}

static void weigh_placements(AdaptivePlacer *adaptive) {
    const PlacementIndex *index = &adaptive->index;
    const Rules *rules = index->rules;
    const ShotHistory *history = &adaptive->history;
    float shots[BOARD_BITS], openings[BOARD_BITS], rates[BOARD_BITS];
    symmetrise(index, history->shots, shots);
    symmetrise(index, history->openings, openings);
    for (Cell cell = 0; cell < rules->cell_count; cell++) {
        float guess = index->usual[cell] / (float)rules->ship_cells + 1e-6f;
        float mirrored =
            (shots[cell] + MIRRORED_PSEUDOCOUNT * guess) / (openings[cell] + MIRRORED_PSEUDOCOUNT);
        rates[cell] = (history->shots[cell] + OWN_PSEUDOCOUNT * mirrored) /
                      (history->openings[cell] + OWN_PSEUDOCOUNT);
    }
    float *weights = adaptive->prior.of, lowest[MAX_SIZES];
    for (int size = 0; size < rules->size_count; size++)
        lowest[size] = __builtin_inff();
    EACH_SHIP (ship, index)
        lowest[placement_size(*ship)] =
            smaller(lowest[placement_size(*ship)], weights[*ship] = sum_along(rules, *ship, rates));
    EACH_SHIP (ship, index) {
        float weight = larger(lowest[placement_size(*ship)] / weights[*ship], 0.05f);
        for (int squaring = 0; squaring < SQUARINGS; squaring++)
            weight *= weight;
        weights[*ship] = weight;
    }
}

/* Returns the shots of simulated games, as the cells' rates miss which ships shield each other. */
static int try_out(const AdaptivePlacer *adaptive, const Layout *layout) {
    const PlacementIndex *index = &adaptive->index;
    int shots = 0;
    for (int i = 0; i < FLIPS; i++) {
        Layout image = *layout;
        for (int ship = 0; ship < index->rules->ship_count; ship++)
            image.ships[ship] =
                symmetry_move(&index->symmetries[i], index->rules, layout->ships[ship]);
        shots += shots_to_sink(adaptive, &image);
    }
    return shots;
}

Layout adaptive_deal(AdaptivePlacer *adaptive, uint64_t seed, uint64_t game) {
    const Rules *rules = adaptive->index.rules;
    Layout layout = adaptive->layout = placer_deal(adaptive->fallback, seed, game);
    if (!adaptive->history.has_shots || adaptive->history.resting)
        return layout;
    weigh_placements(adaptive);
    Rng rng = rng_for(seed, STREAM_ADAPTIVE, game);
    for (int draw = 0, most = 0; draw < DRAWS; draw++) {
        gibbs_resample(&adaptive->prior, rules, &layout, &rng);
        int shots = try_out(adaptive, &layout);
        if (shots > most)
            most = shots, adaptive->layout = layout;
    }
    return adaptive->layout;
}

static bool is_searching(const Referee *referee) {
    for (int i = 0; i < referee->rules->ship_count; i++) {
        Bitboard cells = referee->rules->cells[referee->layout.ships[i]];
        if (bb_any(cells & referee->unhit) && bb_any(cells & ~referee->unhit))
            return false;
    }
    return true;
}

void adaptive_observe(AdaptivePlacer *adaptive, const uint16_t *cells, int count) {
    const Rules *rules = adaptive->index.rules;
    ShotHistory *history = &adaptive->history;
    EACH_FLOAT (cell, BOARD_BITS) {
        history->shots[cell] = faded(history->shots[cell], HISTORY_KEPT);
        history->openings[cell] *= HISTORY_KEPT;
    }
    Position position;
    position_start(&position, rules);
    Referee referee;
    referee_start(&referee, rules, &adaptive->layout);
    for (int shot = 0; shot < count && !referee_all_sunk(&referee); shot++) {
        if (is_searching(&referee)) {
            history->shots[cells[shot]]++;
            Bitboard open = position_live_cells(&position) | bb_of(cells[shot]);
            for (Cell first = 0; first < BOARD_BITS; first += FLOAT_LANES)
                *(Floats *)(history->openings + first) +=
                    floats_where(bb_byte(&open, first), (Floats){0} + 1);
        }
        position_record(&position, referee_answer(&referee, cells[shot]));
    }
    float loss = history->resting
                     ? -REST
                     : PAR - (float)finish(adaptive, &position, &referee) / adaptive->usual_shots;
    history->cusum = larger(history->cusum + loss, 0);
    history->resting = history->cusum > (history->resting ? 0 : CUSUM_THRESHOLD);
    history->has_shots = true;
}
