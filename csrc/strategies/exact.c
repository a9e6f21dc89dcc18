/* Fires at the unshot cell that the most possible layouts cover, from exact counts. Where counting
 * would pass a fixed amount of work, as it does for large fleets, it samples instead. */
#include <stdlib.h>

#include "odds/counter.h"
#include "odds/sampler.h"
#include "strategies/strategy.h"

typedef struct {
    Counter *counter;
    Sampler *sampler;
} Exact;

static void destroy(void *state) {
    Exact *exact = state;
    free(exact->counter);
    sampler_destroy(exact->sampler);
    free(exact);
}

static void *create(const Rules *rules, const double *options) {
    (void)options;
    Exact *exact = malloc(sizeof *exact);
    if (!exact)
        return NULL;
    *exact = (Exact){counter_create(rules), sampler_create(rules, MOVE_SAMPLES)};
    if (exact->counter && exact->sampler)
        return exact;
    destroy(exact);
    return NULL;
}

static Cell choose(const Turn *turn) {
    Exact *exact = turn->state;
    const Position *position = turn->position;
    if (!counter_count(exact->counter, position, move_counting_budget(position->rules))) {
        sampler_draw_afresh(exact->sampler, position);
        return sampler_likeliest_cell(exact->sampler, position);
    }

    uint64_t covering[BOARD_BITS];
    counter_covering(exact->counter, covering);
    uint16_t cells[BOARD_BITS];
    int count = bb_list(position->unshot, 0, cells);
    /* The cell's number rides in the low bits, reversed, so that the first of a tie wins. */
    uint64_t best = 0;
    for (int i = 0; i < count; i++) {
        uint64_t key = covering[cells[i]] * BOARD_BITS + (BOARD_BITS - 1u - cells[i]);
        best = key > best ? key : best;
    }
    return BOARD_BITS - 1 - (Cell)(best % BOARD_BITS);
}

const Strategy EXACT = {
    .name = "exact",
    .summary = "Counts every layout that fits the shots so far; fires at the likeliest cell.",
    .choose = choose,
    .memo_size = 1 << 21,
    .create = create,
    .destroy = destroy,
};
