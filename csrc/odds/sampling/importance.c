#include "odds/sampling/importance.h"

#include <string.h>

/* A draw favours a ship so much for each open hit that it explains. This only lessens the noise. */
#define HIT_WORTH 8.0

/* The placements that the next ship may take, with running totals of how they are favoured. */
typedef struct {
    int count;
    Placement ships[MAX_SIZES * DIRECTIONS * MAX_SIDE];
    double running[MAX_SIZES * DIRECTIONS * MAX_SIDE];
} Offers;
_Static_assert(MAX_SIZES *MAX_SIDE >= BOARD_BITS, "all of one size's placements fit too");

static void offer(Offers *offers, const Rules *rules, const Prior *prior, Bows bows, int size,
                  Bitboard hits, double scale) {
    int end = offers->count + bows_list(bows, size, offers->ships + offers->count);
    for (int i = offers->count; i < end; i++) {
        double favour = scale * prior->of[offers->ships[i]];
        for (int hit = bb_count(rules->cells[offers->ships[i]] & hits); hit > 0; hit--)
            favour *= HIT_WORTH;
        offers->running[i] = favour + (i ? offers->running[i - 1] : 0);
    }
    offers->count = end;
}

double weighted_draw(const Position *position, const Prior *prior, Rng *rng, Layout *layout) {
    const Rules *rules = position->rules;
    Partial partial = position->known;
    double worth = 1;
    while (partial.placed < rules->ship_count) {
        Bitboard hits = position->hits & ~partial.cells;
        Offers offers;
        offers.count = 0;
        for (int size = 0; size < rules->size_count; size++) {
            Bows bows = partial.candidates[size];
            if (partial.left[size] && bb_any(hits)) {
                double scale = partial.left[size] / (prior_sum(prior, bows, size) + 1e-9);
                offer(&offers, rules, prior,
                      bows_and(bows, bows_through(rules, bb_first(hits))[size]), size, hits, scale);
            } else if (partial.left[size]) {
                offer(&offers, rules, prior, bows, size, hits, 1);
                worth /= partial.left[size]; /* twins could come in any order */
                break;
            }
        }
        if (!offers.count)
            return 0;
        double total = offers.running[offers.count - 1], lot = rng_fraction(rng) * total;
        int drawn = 0;
        while (drawn < offers.count - 1 && offers.running[drawn] <= lot)
            drawn++;
        double favour = offers.running[drawn] - (drawn ? offers.running[drawn - 1] : 0);
        worth *= prior->of[offers.ships[drawn]] * total / favour;
        partial_place(rules, &partial, offers.ships[drawn], &partial);
    }
    if (bb_any(position->hits & ~partial.cells))
        return 0;
    memcpy(layout->ships, partial.ships, sizeof layout->ships);
    return worth;
}

void weighted_sample(Weighing *weighing, const Position *position, const Prior *prior, int samples,
                     Rng *rng) {
    memset(weighing, 0, sizeof *weighing);
    double squares = 0;
    for (int sample = 0; sample < samples; sample++) {
        Layout layout;
        double worth = weighted_draw(position, prior, rng, &layout);
        weighing->total += worth;
        squares += worth * worth;
        for (int i = 0; worth > 0 && i < position->rules->ship_count; i++)
            weighing->holding[layout.ships[i]] += worth;
    }
    /* Kish's effective sample size. */
    if (squares > 0)
        weighing->layouts = (uint64_t)(weighing->total * weighing->total / squares + 0.5);
}
