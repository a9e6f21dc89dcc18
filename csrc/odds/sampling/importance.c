#include "odds/sampling/importance.h"

#include <string.h>

/* The proposal favours a ship by this factor for each open hit that it covers. That only lowers the
 * variance. */
#define HIT_BIAS 8.0

/* The placements that the next ship may take, with their cumulative proposal weights. */
typedef struct {
    int count;
    Placement ships[MAX_SIZES * DIRECTIONS * MAX_SIDE];
    double running[MAX_SIZES * DIRECTIONS * MAX_SIDE];
} Proposals;
_Static_assert(MAX_SIZES *MAX_SIDE >= BOARD_BITS, "all of one size's placements fit too");

static void propose(Proposals *proposals, const Rules *rules, const Prior *prior, PlacementSet set,
                    int size, Bitboard hits, double scale) {
    int end = proposals->count + pset_list(set, size, proposals->ships + proposals->count);
    for (int i = proposals->count; i < end; i++) {
        double odds = scale * prior->of[proposals->ships[i]];
        for (int hit = bb_count(rules->cells[proposals->ships[i]] & hits); hit > 0; hit--)
            odds *= HIT_BIAS;
        proposals->running[i] = odds + (i ? proposals->running[i - 1] : 0);
    }
    proposals->count = end;
}

double importance_draw(const Position *position, const Prior *prior, Rng *rng, Layout *layout) {
    const Rules *rules = position->rules;
    Partial partial = position->known;
    double weight = 1;
    while (partial.placed < rules->ship_count) {
        Bitboard hits = position->hits & ~partial.cells;
        Proposals proposals;
        proposals.count = 0;
        for (int size = 0; size < rules->size_count; size++) {
            PlacementSet set = partial.candidates[size];
            if (partial.left[size] && bb_any(hits)) {
                double scale = partial.left[size] / (prior_sum(prior, set, size) + 1e-9);
                propose(&proposals, rules, prior,
                        pset_and(set, placements_through(rules, bb_first(hits))[size]), size, hits,
                        scale);
            } else if (partial.left[size]) {
                propose(&proposals, rules, prior, set, size, hits, 1);
                weight /= partial.left[size]; /* twins could come in any order */
                break;
            }
        }
        if (!proposals.count)
            return 0;
        double total = proposals.running[proposals.count - 1], point = rng_fraction(rng) * total;
        int drawn = 0;
        while (drawn < proposals.count - 1 && proposals.running[drawn] <= point)
            drawn++;
        double odds = proposals.running[drawn] - (drawn ? proposals.running[drawn - 1] : 0);
        weight *= prior->of[proposals.ships[drawn]] * total / odds;
        partial_place(rules, &partial, proposals.ships[drawn], &partial);
    }
    if (bb_any(position->hits & ~partial.cells))
        return 0;
    memcpy(layout->ships, partial.ships, sizeof layout->ships);
    return weight;
}

void importance_sample(WeightedCounts *counts, const Position *position, const Prior *prior,
                       int samples, Rng *rng) {
    memset(counts, 0, sizeof *counts);
    double squares = 0;
    for (int sample = 0; sample < samples; sample++) {
        Layout layout;
        double weight = importance_draw(position, prior, rng, &layout);
        counts->total += weight;
        squares += weight * weight;
        for (int i = 0; weight > 0 && i < position->rules->ship_count; i++)
            counts->holding[layout.ships[i]] += weight;
    }
    /* Kish's effective sample size. */
    if (squares > 0)
        counts->layouts = (uint64_t)(counts->total * counts->total / squares + 0.5);
}
