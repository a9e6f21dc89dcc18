#include "tests/check.h"

Rules *random_rules(Rng *rng, int max_cells, int max_ships, Placer *placer) {
    for (;;) {
        int width = 1 + rng_below(rng, MAX_SIDE), height = 1 + rng_below(rng, MAX_SIDE);
        int ship_count = 1 + rng_below(rng, max_ships), fleet[MAX_SHIPS];
        fleet[0] = 1 + rng_below(rng, rng_below(rng, 4) ? 6 : MAX_SIDE);
        for (int i = 1; i < ship_count; i++)
            fleet[i] = fleet[i - 1] - rng_below(rng, (fleet[i - 1] + 2) / 2);
        bool apart = rng_below(rng, 2);
        SunkRule sunk = (SunkRule)rng_below(rng, 3);
        if (width * height > max_cells)
            continue;
        Rules *rules = rules_create(width, height, fleet, ship_count, apart, sunk);
        if (!rules)
            continue;
        placer_init(placer, rules);
        if (placer_successes(placer, 2000, 2) == 2)
            return rules;
        rules_destroy(rules);
    }
}

int main(void) {
    void (*const tests[])(void) = {
        test_bitboards,
        test_planes,
        test_random_stream,
        test_layout_counts,
        test_true_layout_stays_possible,
        test_samples_are_possible,
        test_counts_equal_listing,
        test_estimated_chances,
        test_vertex_cover,
        test_every_strategy_finishes,
        test_rows,
    };
    size_t count = sizeof tests / sizeof *tests;
    for (size_t i = 0; i < count; i++)
        tests[i]();
    printf("%zu passed, 0 failed\n", count);
    return EXIT_SUCCESS;
}
