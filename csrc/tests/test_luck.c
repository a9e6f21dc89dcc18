#include "luck/luck.h"
#include "tests/check.h"

static void check_luck(const Position *position, const Layout *layout, void *context) {
    Assessor *assessor = context;
    const Rules *rules = position->rules;
    if (position->shot_count)
        assessor_record(assessor, *position_last_shot(position));
    double luck = assessor->luck.shots;
    CHECK(luck >= -most_good_luck(water_cells(rules)) - 1e-9);
    CHECK(luck <= position->shot_count - bb_count(position->hits) + 1e-9);
    for (int i = 0; i < assessor->sampler.size; i++) {
        const Sample *sample = &assessor->sampler.samples[i];
        CHECK(is_legal(rules, sample->layout.ships));
        CHECK(!bb_any((sample->cells ^ layout_cells(rules, layout)) & ~position->unshot));
    }
}

void test_luck_keeps_its_range(void) {
    Rng rng = rng_for(6, STREAM_LAYOUT, 0);
    for (int round = 0; round < 20; round++) {
        Placer placer = random_sea(&rng, BOARD_BITS, round % 4 ? 5 : MAX_SHIPS);
        Assessor *assessor = assessor_create(placer.rules, 10);
        assessor_start(assessor, 0, (uint64_t)round);
        follow_random_game(&placer, &rng, assessor, check_luck);
        assessor_destroy(assessor);
        close_sea(&placer);
    }
}
