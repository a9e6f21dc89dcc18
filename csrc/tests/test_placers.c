#include "game/symmetry.h"
#include "odds/search.h"
#include "placers/guarded.h"
#include "tests/check.h"

static bool add_to_holding(Search *search, const Partial *layout) {
    for (int i = 0; i < layout->placed; i++)
        ((double *)search->context)[layout->ships[i]]++;
    return true;
}

void test_profile_dp_equals_listing(void) {
    Rng rng = rng_for(10, STREAM_LAYOUT, 0);
    for (int compared = 0; compared < 25;) {
        Placer placer = random_sea(&rng, 40, 9);
        const Rules *rules = placer.rules;
        Position empty;
        position_start(&empty, rules);
        double holding[MAX_PLACEMENTS] = {0}, ships = 0;
        Search search = {rules, 100000, add_to_holding, holding};
        if (search_layouts(&search, &empty, 0)) {
            for (int ship = 0; ship < MAX_PLACEMENTS; ship++)
                ships += holding[ship];
            ProfileDp dp;
            CHECK(profile_dp_count(&dp, rules) && dp.complete);
            CHECK(dp.layouts * rules->ship_count == ships);
            CHECK(is_legal(rules, profile_dp_draw(&dp, &rng).ships));
            profile_dp_free(&dp);
            compared++;
        }
        close_sea(&placer);
    }
}

/* Bounded rejection is uniform only if no ship ever has more room than its bound. Ships that
 * cluster or keep to the edge leave the most. */
void test_room_is_bounded(void) {
    Rng rng = rng_for(11, STREAM_LAYOUT, 0);
    for (int round = 0; round < 100; round++) {
        Placer placer = random_sea(&rng, round % 2 ? 30 : BOARD_BITS, MAX_SHIPS);
        const Rules *rules = placer.rules;
        for (const Heuristic *heuristic = HEURISTICS; heuristic->name; heuristic++) {
            Layout layout = heuristic_draw(heuristic, rules, &rng);
            for (int i = 0; i < rules->ship_count; i++) {
                int size = placement_size(layout.ships[i]);
                PlacementSet room =
                    pset_clear_of(rules, rules->on_board[size], size, layout.ships, i);
                CHECK(pset_count(room) <= placer.uniform->rejection.most_room[i]);
            }
        }
        close_sea(&placer);
    }
}

/* Pearson's statistic over the placements, divided by its degrees of freedom: near 1 if a chain of
 * `moves` gives the exact frequencies. */
static double misfit(McmcPlacer *mcmc, int moves, const double *chances) {
    enum { DRAWS = 1000 / WORK_DIVISOR };
    double drawn[MAX_PLACEMENTS] = {0}, sum = 0;
    Rng rng = rng_for(12, STREAM_LAYOUT, (uint64_t)moves);
    mcmc->moves = moves;
    for (int draw = 0; draw < DRAWS; draw++) {
        Layout layout = mcmc_placer_draw(mcmc, &rng);
        CHECK(is_legal(mcmc->empty.rules, layout.ships));
        for (int i = 0; i < mcmc->empty.rules->ship_count; i++)
            drawn[layout.ships[i]]++;
    }
    int placements = 0;
    for (int ship = 0; ship < MAX_PLACEMENTS; ship++) {
        double expected = DRAWS * chances[ship], gap = drawn[ship] - expected;
        if (expected >= 5) {
            sum += gap * gap / (expected * (1 - chances[ship]));
            placements++;
        }
    }
    return sum / placements;
}

static void check_mcmc_placer(int side, const int *fleet, int ships, bool apart) {
    Rules *rules = rules_create(side, side, fleet, ships, apart, SUNK_REVEAL);
    ProfileDp dp;
    CHECK(profile_dp_count(&dp, rules) && dp.complete);
    McmcPlacer mcmc;
    CHECK(mcmc_placer_init(&mcmc, rules, &dp.first_met));
    int moves = mcmc.moves;
    double chances[MAX_PLACEMENTS] = {0};
    if (WORK_DIVISOR > 1) {
        misfit(&mcmc, moves / 4, chances);
    } else {
        Search listing = {rules, INT64_MAX, add_to_holding, chances};
        CHECK(search_layouts(&listing, &mcmc.empty, 0));
        for (int ship = 0; ship < MAX_PLACEMENTS; ship++)
            chances[ship] /= dp.layouts;
        CHECK(misfit(&mcmc, moves / 4, chances) < 1.5);
        CHECK(misfit(&mcmc, moves / 400, chances) > 5); /* so the test can tell */
    }
    profile_dp_free(&dp);
    rules_destroy(rules);
}

void test_mcmc_placer_mixes(void) {
    check_mcmc_placer(7, (int[]){4, 3, 3, 2, 2, 2, 1, 1, 1, 1}, 10, true);
    check_mcmc_placer(6, (int[]){4, 4, 4, 4, 3, 3, 3, 3, 3}, 9, false);
}

void test_heuristics_are_legal(void) {
    Rng rng = rng_for(13, STREAM_LAYOUT, 0);
    for (int round = 0; round < 60; round++) {
        Placer placer = random_sea(&rng, round % 2 ? 30 : BOARD_BITS, MAX_SHIPS);
        CHECK(heuristics_fit(placer.rules));
        for (const Heuristic *heuristic = HEURISTICS; heuristic->name; heuristic++)
            CHECK(is_legal(placer.rules, heuristic_draw(heuristic, placer.rules, &rng).ships));
        close_sea(&placer);
    }
}

void test_mirror_images_share_guarded_weights(void) {
    Placer placer = open_sea(10, 10, (int[]){5, 4, 3, 3, 2}, 5, false, SUNK_LENGTH);
    const Rules *rules = placer.rules;
    Symmetry views[MAX_SYMMETRIES];
    symmetries_of(rules, views);
    Rng rng = rng_for(24, STREAM_LAYOUT, 0);
    bool is_used[GUARDED_WEIGHTS] = {false};
    for (int round = 0; round < 4000; round++) {
        Layout layout = uniform_draw(placer.uniform, &rng);
        const Symmetry *view = &views[round % MAX_SYMMETRIES];
        for (int i = 0; i < rules->ship_count; i++) {
            Placement ship = layout.ships[i], image = symmetry_move(view, rules, ship);
            int place = place_index(rules, ship);
            CHECK(place < GUARDED_PLACES && place == place_index(rules, image));
            is_used[place] = true;
            for (const Placement *other = layout.ships; other < layout.ships + i; other++) {
                int bearing = bearing_index(rules, ship, *other);
                CHECK(GUARDED_PLACES <= bearing && bearing < GUARDED_WEIGHTS);
                CHECK(bearing == bearing_index(rules, symmetry_move(view, rules, *other), image));
            }
        }
    }
    int places = 0;
    for (int place = 0; place < GUARDED_PLACES; place++)
        places += is_used[place];
    CHECK(places == HALF_SIDE * (3 + 4 + 4 + 5));
    close_sea(&placer);
}
