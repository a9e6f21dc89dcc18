#include "learning/places.h"

/* No place is ever thought less likely than this, against the average. */
#define LEAST_WEIGHT 1e-4f

void atlas_init(Atlas *atlas, const Rules *rules) {
    atlas->rules = rules;
    atlas->symmetry_count = symmetries_of(rules, atlas->symmetries);
    for (int size = 0; size < rules->size_count; size++)
        atlas->count += atlas->choices[size] =
            pset_list(rules->on_board[size], size, atlas->ships + atlas->count);
    atlas->arrangements = 1;
    for (int size = 0; size < rules->size_count; size++)
        for (int twin = 1; twin <= rules->ships_of[size]; twin++)
            atlas->arrangements *= (double)atlas->choices[size] / twin;
    EACH_SHIP (ship, atlas) {
        Placement first = *ship;
        for (int i = 0; i < atlas->symmetry_count; i++) {
            Placement image = symmetry_move(&atlas->symmetries[i], rules, *ship);
            first = image < first ? image : first;
        }
        atlas->kin_count[atlas->kin[*ship] = first]++;
        int size = placement_size(*ship);
        for (Bitboard cells = rules->cells[*ship]; bb_any(cells);)
            atlas->usual[bb_pop(&cells)] +=
                (float)rules->ships_of[size] / (float)atlas->choices[size];
    }
}

void atlas_fold(const Atlas *atlas, const float *cells, float *folded) {
    for (Cell cell = 0; cell < atlas->rules->cell_count; cell++) {
        float sum = 0;
        for (int i = 0; i < atlas->symmetry_count; i++)
            sum += cells[atlas->symmetries[i].apply[cell]];
        folded[cell] = sum / (float)atlas->symmetry_count;
    }
}

/* Scales each size's weights to an average of 1. */
static void atlas_normalise(const Atlas *atlas, Prior *prior) {
    for (int size = 0; size < atlas->rules->size_count; size++) {
        float *weights = prior->of + size * MAX_PER_SIZE;
        float scale =
            (float)atlas->choices[size] / prior_sum(prior, atlas->rules->on_board[size], size);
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

void prior_by_cells(Prior *prior, const Atlas *atlas, const Places *places, bool mirrored,
                    float doubt) {
    const Rules *rules = atlas->rules;
    float folded[BOARD_BITS], dislike[BOARD_BITS];
    atlas_fold(atlas, places->cells, folded);
    for (Cell cell = 0; cell < rules->cell_count; cell++)
        dislike[cell] =
            1 / ((mirrored ? folded : places->cells)[cell] * inverse(atlas->usual[cell]) + doubt);
    /* A harmonic mean, so that one cell that is never used rules a placement out. */
    EACH_SHIP (ship, atlas)
        prior->of[*ship] = 1 / sum_along(rules, *ship, dislike);
    atlas_normalise(atlas, prior);
}

void prior_by_placements(Prior *prior, const Atlas *atlas, const Places *places, bool mirrored,
                         float doubt, const Prior *coarser) {
    float shared[MAX_PLACEMENTS];
    EACH_SHIP (ship, atlas)
        shared[*ship] = 0;
    EACH_SHIP (ship, atlas)
        shared[atlas->kin[*ship]] += places->ships[*ship];
    EACH_SHIP (ship, atlas) {
        int size = placement_size(*ship), kin = atlas->kin[*ship];
        float seen = mirrored ? shared[kin] / atlas->kin_count[kin] : places->ships[*ship];
        prior->of[*ship] = seen * (float)atlas->choices[size] +
                           doubt * (float)atlas->rules->ships_of[size] * coarser->of[*ship];
    }
    atlas_normalise(atlas, prior);
}

void prior_by_neglect(Prior *prior, const Atlas *atlas, const float *attention, float keenness) {
    const Rules *rules = atlas->rules;
    float cells = (float)rules->cell_count, mean = floats_sum(attention, BOARD_BITS) / cells;
    float variance = floats_dot(attention, attention, BOARD_BITS) / cells - mean * mean;
    float scale = keenness / __builtin_sqrtf(larger(variance, 1e-6f)), lowest[MAX_SIZES];
    for (int size = 0; size < rules->size_count; size++)
        lowest[size] = __builtin_inff();
    EACH_SHIP (ship, atlas) {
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
    atlas_normalise(atlas, prior);
}
