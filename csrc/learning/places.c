#include "learning/places.h"

/* No place is ever thought less likely than this, against the average. */
#define LEAST_WEIGHT 1e-4f

void placement_index_init(PlacementIndex *index, const Rules *rules) {
    index->rules = rules;
    index->symmetry_count = symmetries_of(rules, index->symmetries);
    for (int size = 0; size < rules->size_count; size++)
        index->count += index->choices[size] =
            pset_list(rules->on_board[size], size, index->ships + index->count);
    index->arrangements = 1;
    for (int size = 0; size < rules->size_count; size++)
        for (int twin = 1; twin <= rules->ships_of[size]; twin++)
            index->arrangements *= (double)index->choices[size] / twin;
    EACH_SHIP (ship, index) {
        Placement first = *ship;
        for (int i = 0; i < index->symmetry_count; i++) {
            Placement image = symmetry_move(&index->symmetries[i], rules, *ship);
            first = image < first ? image : first;
        }
        index->orbit_size[index->orbit[*ship] = first]++;
        int size = placement_size(*ship);
        for (Bitboard cells = rules->cells[*ship]; bb_any(cells);)
            index->usual[bb_pop(&cells)] +=
                (float)rules->ships_of[size] / (float)index->choices[size];
    }
}

void symmetrise(const PlacementIndex *index, const float *cells, float *folded) {
    for (Cell cell = 0; cell < index->rules->cell_count; cell++) {
        float sum = 0;
        for (int i = 0; i < index->symmetry_count; i++)
            sum += cells[index->symmetries[i].apply[cell]];
        folded[cell] = sum / (float)index->symmetry_count;
    }
}

/* Scales each size's weights to an average of 1. */
static void normalise_prior(const PlacementIndex *index, Prior *prior) {
    for (int size = 0; size < index->rules->size_count; size++) {
        float *weights = prior->of + size * MAX_PER_SIZE;
        float scale =
            (float)index->choices[size] / prior_sum(prior, index->rules->on_board[size], size);
        EACH_FLOAT (bow, MAX_PER_SIZE)
            weights[bow] = larger(weights[bow] * scale, LEAST_WEIGHT);
    }
}

void places_fade(Places *places, const Rules *rules, float kept) {
    places->layouts *= kept;
    EACH_FLOAT (ship, rules->size_count * MAX_PER_SIZE)
        places->ships[ship] = faded(places->ships[ship], kept);
    EACH_FLOAT (cell, BOARD_BITS)
        places->cells[cell] = faded(places->cells[cell], kept);
}

void places_add(Places *places, const Rules *rules, const Layout *layout) {
    places->layouts++;
    for (int i = 0; i < rules->ship_count; i++) {
        places->ships[layout->ships[i]]++;
        for (Bitboard cells = rules->cells[layout->ships[i]]; bb_any(cells);)
            places->cells[bb_pop(&cells)]++;
    }
}

void prior_by_cells(Prior *prior, const PlacementIndex *index, const Places *places, bool mirrored,
                    float pseudocount) {
    const Rules *rules = index->rules;
    float folded[BOARD_BITS], dislike[BOARD_BITS];
    if (mirrored)
        symmetrise(index, places->cells, folded);
    for (Cell cell = 0; cell < rules->cell_count; cell++)
        dislike[cell] =
            1 /
            ((mirrored ? folded : places->cells)[cell] * inverse(index->usual[cell]) + pseudocount);
    /* A harmonic mean, so that one cell that is never used rules a placement out. */
    EACH_SHIP (ship, index)
        prior->of[*ship] = 1 / sum_along(rules, *ship, dislike);
    normalise_prior(index, prior);
}

void prior_by_placements(Prior *prior, const PlacementIndex *index, const Places *places,
                         bool mirrored, float pseudocount, const Prior *coarser) {
    float shared[MAX_PLACEMENTS];
    EACH_SHIP (ship, index)
        shared[*ship] = 0;
    EACH_SHIP (ship, index)
        shared[index->orbit[*ship]] += places->ships[*ship];
    EACH_SHIP (ship, index) {
        int size = placement_size(*ship), orbit = index->orbit[*ship];
        float seen = mirrored ? shared[orbit] / index->orbit_size[orbit] : places->ships[*ship];
        prior->of[*ship] = seen * (float)index->choices[size] +
                           pseudocount * (float)index->rules->ships_of[size] * coarser->of[*ship];
    }
    normalise_prior(index, prior);
}

void prior_by_neglect(Prior *prior, const PlacementIndex *index, const float *attention,
                      float keenness) {
    const Rules *rules = index->rules;
    float cells = (float)rules->cell_count, mean = floats_sum(attention, BOARD_BITS) / cells;
    float variance = floats_dot(attention, attention, BOARD_BITS) / cells - mean * mean;
    float scale = keenness / __builtin_sqrtf(larger(variance, 1e-6f)), lowest[MAX_SIZES];
    for (int size = 0; size < rules->size_count; size++)
        lowest[size] = __builtin_inff();
    EACH_SHIP (ship, index) {
        int size = placement_size(*ship);
        prior->of[*ship] = scale * sum_along(rules, *ship, attention) /
                           __builtin_sqrtf((float)rules->length[size]);
        lowest[size] = smaller(lowest[size], prior->of[*ship]);
    }
    for (int first = 0; first < rules->size_count * MAX_PER_SIZE; first += FLOAT_LANES) {
        Floats *weights = (Floats *)(prior->of + first);
        *weights =
            floats_exp2(floats_smaller(lowest[first / MAX_PER_SIZE] - *weights, (Floats){0}));
    }
    normalise_prior(index, prior);
}
