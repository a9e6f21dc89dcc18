#include "tune/expert/residuals.h"

enum { SANK, ANY_HIT = SANK + CLASSES, FOUND, DAMAGED_MORE = FOUND + CLASSES + 1, FINISHED };

static void add_answer(const Rules *rules, Shot shot, float amount, float *residuals) {
    residuals[ANY_HIT] += shot.answer != MISS ? amount : 0;
    residuals[SANK + class_of_length(rules->length[shot.size])] += shot.answer == SUNK ? amount : 0;
}

void residuals_by_count(const FeatureExtractor *extractor, const Rules *rules, Shot shot,
                        float *residuals) {
    add_answer(rules, shot, 1, residuals);
    residuals[ANY_HIT] -= extractor->cell.hit[shot.cell];
    residuals[SANK] -= extractor->cell.single[shot.cell];
    for (int class = 0; class < CLASSES; class++)
        residuals[SANK + class] -= extractor->cell.damaged.sinks[class][shot.cell];
}

void residuals_by_sample(Sampler *sampler, const Position *position, Shot shot, Rng *rng,
                         float *residuals) {
    const Rules *rules = position->rules;
    add_answer(rules, shot, 1, residuals);
    sampler_update(sampler, position, rng);
    const Pool *pool = &sampler->pool;
    for (int i = 0; i < pool->size; i++) {
        Bitboard unhit = pool->cells[i] & position->unshot;
        add_answer(rules, answer_shot(rules, pool_ships(pool, i), unhit, shot.cell),
                   -1 / (float)pool->size, residuals);
    }
}

void residuals_by_room(const Position *position, const Layout *layout, Cell cell,
                       float *residuals) {
    const Rules *rules = position->rules;
    for (int i = 0; i < rules->ship_count; i++) {
        Layout others = *layout;
        Placement ship = layout->ships[i];
        others.ships[i] = layout->ships[rules->ship_count - 1];
        int size = placement_size(ship), length = rules->length[size];
        Bitboard hits = rules->cells[ship] & position->hits;
        if (bb_count(hits) == length)
            continue;
        int kind = !bb_any(hits)                  ? FOUND + (length > 1) + class_of_length(length)
                   : bb_count(hits) == length - 1 ? FINISHED
                                                  : DAMAGED_MORE;
        PlacementSet room = pset_clear_of(rules, position->known.candidates[size], size,
                                          others.ships, rules->ship_count - 1);
        while (bb_any(hits))
            room = pset_and(room, placements_through(rules, bb_pop(&hits))[size]);
        float chance = (float)pset_count(pset_and(room, placements_through(rules, cell)[size])) /
                       (float)pset_count(room);
        residuals[kind] += (float)bb_has(rules->cells[ship], cell) - chance;
    }
}
