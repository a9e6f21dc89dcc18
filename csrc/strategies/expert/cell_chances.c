#include "strategies/expert/cell_chances.h"

#include <string.h>

void cell_chances_init(CellChances *cells, const Rules *rules) {
    for (Cell cell = 0; cell < rules->cell_count; cell++) {
        cells->has_left[cell] = bb_has(rules->past_first_column, cell);
        cells->has_right[cell] = bb_has(rules->before_last_column, cell);
    }
}

/* Moves the chances of damaged ships from their placements to the cells. */
static void spread_damaged(DamagedChances *damaged, const Position *position, int size,
                           float *chances) {
    const Rules *rules = position->rules;
    int length = rules->length[size], class = class_of_length(length);
    Placement ships[MAX_PER_SIZE];
    PlacementSet set =
        pset_without(position->known.candidates[size], position_free_candidates(position, size));
    for (int i = pset_list(set, size, ships); i-- > 0;) {
        float chance = chances[ships[i]];
        chances[ships[i]] = 0;
        Bitboard unshot = rules->cells[ships[i]] & position->unshot;
        if (bb_count(unshot) == 1)
            damaged->sinks[class][bb_first(unshot)] += chance;
        EACH_CELL_OF (cell, rules, ships[i]) {
            float own = chance * (float)bb_has(unshot, cell);
            damaged->hit[cell] += own;
            damaged->by_length[cell] += own * (float)length;
            damaged->first_class[cell] += class == 0 ? own : 0;
        }
        Bitboard ring = rules->halo[ships[i]] & ~rules->cells[ships[i]];
        for (Cell first = 0; rings_matter(rules) && first < rules->cell_count;
             first += NATIVE_LANES)
            NATIVES_AT(damaged->ring + first) +=
                natives_where(bb_bits(&ring, first), natives_of(chance));
    }
}

static void spread_free(CellChances *cells, const Rules *rules, int size, const float *chances) {
    FloatGrid *grids = cells->placements[cells->size_count];
    int class = class_of_length(rules->length[size]);
    cells->sizes[cells->size_count++] = size;
    const float *own = chances + size * MAX_PER_SIZE;
    EACH_NATIVE_VECTOR (first, rules->cell_count) {
        NATIVES_AT(grids[ACROSS].at + first) = NATIVES_AT(own + first);
        NATIVES_AT(grids[DOWN].at + first) = NATIVES_AT(own + BOARD_BITS + first);
    }
    cover_both_ways(rules, grids, size, cells->has_class[class], cells->free[class]);
    add_covering(rules, &grids[ACROSS], size, ACROSS, cells->across);
    cells->has_class[class] = true;
}

/* A ring is the two cells past a ship's ends, and those that flank the line with them in it. */
static void spread_free_rings(CellChances *cells, const Rules *rules) {
    EACH_NATIVE_VECTOR (first, rules->cell_count) {
        Natives left = {0}, right = {0}, ends_down = {0}, covered = {0};
        for (int i = 0; i < cells->size_count; i++) {
            const float *across = with_margins(&cells->placements[i][ACROSS]) + first;
            const float *down = with_margins(&cells->placements[i][DOWN]) + first;
            left += NATIVES_AT(across - rules->length[cells->sizes[i]]);
            right += NATIVES_AT(across + 1);
            ends_down +=
                NATIVES_AT(down + rules->width) +
                NATIVES_AT(down - length_along(rules, cells->sizes[i], DOWN) * rules->width);
        }
        for (int class = 0; class < CLASSES; class++)
            covered += NATIVES_AT(cells->free[class] + first);
        Natives across = NATIVES_AT(cells->across + first);
        Natives ends_across = left * NATIVES_AT(cells->has_left + first) +
                              right * NATIVES_AT(cells->has_right + first);
        ends_down = natives_where(bb_bits(&rules->board, first), ends_down);
        NATIVES_AT(cells->ring + first) = ends_across + ends_down;
        NATIVES_AT(cells->lines[ACROSS].at + first) = ends_across + across;
        NATIVES_AT(cells->lines[DOWN].at + first) = ends_down + (covered - across);
    }
    EACH_NATIVE_VECTOR (first, rules->cell_count)
        NATIVES_AT(cells->ring + first) +=
            sum_above_and_below(rules, &cells->lines[ACROSS], first) +
            sum_beside(cells, &cells->lines[DOWN], first);
}

/* When sinkings are silent, one may lie on a hit, which is no chance of a hit to come. */
static void spread_singles(CellChances *cells, const Position *position, const float *chances) {
    EACH_NATIVE_VECTOR (first, position->rules->cell_count)
        NATIVES_AT(cells->single + first) =
            natives_where(bb_bits(&position->unshot, first), NATIVES_AT(chances + first));
}

void cell_chances_find(CellChances *cells, const Position *position, float *chances) {
    const Rules *rules = position->rules;
    bool had_class[CLASSES];
    memcpy(had_class, cells->has_class, sizeof had_class);
    memset(cells->has_class, 0, sizeof cells->has_class);
    if (cells->has_damaged)
        memset(&cells->damaged, 0, sizeof cells->damaged);
    EACH_NATIVE_VECTOR (first, rules->cell_count)
        NATIVES_AT(cells->across + first) = NATIVES_AT(cells->single + first) = (Natives){0};
    cells->has_damaged = bb_any(position_open_hits(position));
    cells->size_count = 0;

    for (int size = rules->size_count - 1; size >= 0; size--) {
        if (!position->known.left[size])
            continue;
        if (rings_matter(rules) && rules->length[size] == 1) {
            spread_singles(cells, position, chances + size * MAX_PER_SIZE);
            continue;
        }
        if (cells->has_damaged)
            spread_damaged(&cells->damaged, position, size, chances);
        spread_free(cells, rules, size, chances);
    }
    for (int class = 0; class < CLASSES; class++)
        if (had_class[class] && !cells->has_class[class])
            memset(cells->free[class], 0, sizeof cells->free[class]);
    if (rings_matter(rules))
        spread_free_rings(cells, rules);
    EACH_NATIVE_VECTOR (first, rules->cell_count) {
        Natives hit = NATIVES_AT(cells->damaged.hit + first);
        for (int class = 0; class < CLASSES; class++)
            hit += NATIVES_AT(cells->free[class] + first);
        NATIVES_AT(cells->hit + first) = hit + NATIVES_AT(cells->single + first);
    }
}
