#include "placers/placer.h"

Layout placer_deal(const Placer *placer, uint64_t seed, uint64_t game) {
    if (placer->listed)
        return placer->listed[game % placer->listed_count];
    if (placer->heuristic) {
        /* A stream of its own, so that two placers' games are independent. */
        Rng rng =
            rng_for(seed, (Purpose)(STREAM_HEURISTICS + (placer->heuristic - HEURISTICS)), game);
        return heuristic_draw(placer->heuristic, placer->rules, &rng);
    }
    if (placer->weights) {
        Rng rng = rng_for(
            seed, (Purpose)(STREAM_WEIGHTINGS + (placer->weights->weighting - WEIGHTINGS)), game);
        Layout layout = uniform_draw(placer->uniform, &rng);
        weights_resample(placer->weights, placer->rules, &layout, &rng);
        return layout;
    }
    Rng rng = rng_for(seed, STREAM_LAYOUT, game);
    return uniform_draw(placer->uniform, &rng);
}

void placer_deal_many(const Placer *placer, uint64_t seed, uint64_t first, int count,
                      Layout *layouts) {
    const Uniform *uniform = placer->uniform;
    if (uniform && uniform->prefixes && !placer->weights) {
#ifdef __AVX512F__
        if (count >= FEWEST_SEGMENTED &&
            segments_deal(&uniform->segments, seed, first, count, layouts))
            return;
#endif
        batch_rejection_deal(&uniform->rejection, uniform->prefixes, seed, first, count, layouts);
        return;
    }
    for (int i = 0; i < count; i++)
        layouts[i] = placer_deal(placer, seed, first + (uint64_t)i);
}
