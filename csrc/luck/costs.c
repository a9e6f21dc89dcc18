#include "luck/costs.h"

#include <string.h>

#include "base/memory.h"
#include "game/referee.h"
#include "odds/silent_sinkings.h"

enum { COST_SAMPLES = 2000 };

CostMeter *cost_meter_create(const Rules *rules) {
    CostMeter *meter = allocate_zeros(sizeof *meter);
    if (!meter)
        return NULL;
    position_start(&meter->position, rules);
    if (chances_init(&meter->chances, rules) && (meter->odds = odds_create(rules, COST_SAMPLES)))
        return meter;
    cost_meter_destroy(meter);
    return NULL;
}

void cost_meter_destroy(CostMeter *meter) {
    if (!meter)
        return;
    chances_free(&meter->chances);
    if (meter->odds)
        odds_destroy(meter->odds);
    release(meter);
}

/* Writes each cell's chance of a ship. False if no layout is found. */
static bool find_hit_chances(CostMeter *meter, double *on_cell) {
    const Position *position = &meter->position;
    const Rules *rules = position->rules;
    bool leaves_doubt = rules->sunk == SUNK_SILENT || rules->sunk == SUNK_UNNAMED;
    if (!chances_find(&meter->chances, position) ||
        (leaves_doubt && !meter->chances.exact && bb_any(position->hits))) {
        odds_start_game(meter->odds);
        odds_find(meter->odds, position, NULL, move_counting_budget(rules), NULL);
        memcpy(on_cell, meter->odds->chances, sizeof meter->odds->chances);
        return meter->odds->layouts || meter->odds->layouts_high;
    }
    for (Cell cell = 0; cell < rules->cell_count; cell++)
        on_cell[cell] = bb_has(position->known.cells, cell);
    for (int size = 0; size < rules->size_count; size++)
        for (Direction way = ACROSS; way < DIRECTIONS && position->known.left[size]; way++)
            for (Bitboard bows = position->known.candidates[size].along[way]; bb_any(bows);) {
                Cell bow = bb_pop(&bows);
                float chance = meter->chances.of[placement_at(size, way, bow)];
                for (int i = 0; i < rules->length[size]; i++)
                    on_cell[bow + i * (way == ACROSS ? 1 : rules->width)] += chance;
            }
    return true;
}

static Situation situation_now(CostMeter *meter) {
    const Position *position = &meter->position;
    if (position->shot_count && position->shots[position->shot_count - 1].answer == SUNK)
        return AFTER_SINKING;
    int hits = bb_count(position_open_hits(presume_sinkings(position, &meter->guess)));
    return hits == 0 ? SEARCHING : hits == 1 ? ONE_HIT : SEVERAL_HITS;
}

void measure_costs(CostMeter *meter, const Layout *layout, const uint8_t *cells, int count,
                   Costs costs[SITUATIONS]) {
    const Rules *rules = meter->position.rules;
    Referee referee;
    referee_start(&referee, rules, layout);
    position_start(&meter->position, rules);
    mean_field_start_game(meter->chances.mean_field);
    memset(costs, 0, SITUATIONS * sizeof *costs);
    for (int shot = 0; shot < count; shot++) {
        double on_cell[BOARD_BITS], best = 0;
        if (find_hit_chances(meter, on_cell)) {
            for (Bitboard unshot = meter->position.unshot; bb_any(unshot);) {
                double chance = on_cell[bb_pop(&unshot)];
                best = chance > best ? chance : best;
            }
            Costs *own = &costs[situation_now(meter)];
            double cost = best - on_cell[cells[shot]];
            own->shots++;
            own->sum += cost;
            if (cost > own->most)
                own->most = cost, own->costliest = shot;
        }
        position_record(&meter->position, referee_answer(&referee, cells[shot]));
    }
}
