#include "placers/placer.h"

Layout placer_deal(const Placer *placer, uint64_t seed, uint64_t game) {
    if (placer->listed)
        return placer->listed[game % placer->listed_count];
    if (placer->habit) {
        /* A stream of its own, so that two placers' games are independent. */
        Rng rng = rng_for(seed, (Purpose)(STREAM_HABITS + (placer->habit - HABITS)), game);
        return habit_draw(placer->habit, placer->rules, &rng);
    }
    if (placer->weights) {
        Rng rng =
            rng_for(seed, (Purpose)(STREAM_LEANINGS + (placer->weights->leaning - LEANINGS)), game);
        Layout layout = uniform_draw(placer->uniform, &rng);
        settle_ships(&placer->weights->prior, placer->rules, &layout, &rng);
        return layout;
    }
    Rng rng = rng_for(seed, STREAM_LAYOUT, game);
    return uniform_draw(placer->uniform, &rng);
}

void placer_deal_many(const Placer *placer, uint64_t seed, uint64_t first, int count,
                      Layout *layouts) {
    const Uniform *uniform = placer->uniform;
    if (uniform && uniform->openings && !placer->weights) {
        throw_volleys(&uniform->throws, uniform->openings, seed, first, count, layouts);
        return;
    }
    for (int i = 0; i < count; i++)
        layouts[i] = placer_deal(placer, seed, first + (uint64_t)i);
}
