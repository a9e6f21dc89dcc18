#include "tune/expert/surprises.h"

enum { SANK, ANY_HIT = SANK + CLASSES, FOUND, DAMAGED_MORE = FOUND + CLASSES + 1, FINISHED };

static void add_answer(const Rules *rules, Shot shot, float amount, float *surprises) {
    surprises[ANY_HIT] += shot.answer != MISS ? amount : 0;
    surprises[SANK + class_of_length(rules->length[shot.size])] += shot.answer == SUNK ? amount : 0;
}

void surprises_by_count(const Surveyor *surveyor, const Rules *rules, Shot shot, float *surprises) {
    add_answer(rules, shot, 1, surprises);
    surprises[ANY_HIT] -= surveyor->cell.hit[shot.cell];
    surprises[SANK] -= surveyor->cell.single[shot.cell];
    for (int class = 0; class < CLASSES; class++)
        surprises[SANK + class] -= surveyor->cell.sinks[class][shot.cell];
}

void surprises_by_sample(Sampler *sampler, const Position *position, Shot shot, Rng *rng,
                         float *surprises) {
    const Rules *rules = position->rules;
    add_answer(rules, shot, 1, surprises);
    sampler_update(sampler, position, rng);
    const Pool *pool = &sampler->pool;
    for (int i = 0; i < pool->size; i++) {
        Bitboard unhit = pool->cells[i] & position->unshot;
        add_answer(rules, answer_shot(rules, pool_ships(pool, i), unhit, shot.cell),
                   -1 / (float)pool->size, surprises);
    }
}

void surprises_by_room(const Position *position, const Layout *layout, Cell cell,
                       float *surprises) {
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
        surprises[kind] += (float)bb_has(rules->cells[ship], cell) - chance;
    }
}
