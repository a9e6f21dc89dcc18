#include "strategies/wary/softmax.h"

static void add_up_odds(Softmax *softmax) {
    float total = 0;
    EACH_FLOAT_VECTOR (first, softmax->lanes)
        softmax->running[first / FLOAT_LANES] = total +=
            floats_total(FLOATS_AT(softmax->odds + first));
    softmax->total = total;
}

void softmax_init(Softmax *softmax, const float *scores, float sharpness, Bitboard choices,
                  int lanes) {
    const Floats lowest = floats_of(-1e6f);
    Floats highest = lowest;
    EACH_FLOAT_VECTOR (first, lanes) {
        uint8_t chosen = bb_byte(&choices, first);
        Floats own = floats_where(chosen, FLOATS_AT(scores + first)) +
                     floats_where((uint8_t)~chosen, lowest);
        highest = floats_larger(highest, FLOATS_AT(softmax->odds + first) = own);
    }
    float best = highest[0];
    for (int lane = 1; lane < FLOAT_LANES; lane++)
        best = larger(best, highest[lane]);
    EACH_FLOAT_VECTOR (first, lanes)
        FLOATS_AT(softmax->odds + first) =
            floats_where(bb_byte(&choices, first),
                         floats_exp2(sharpness * (FLOATS_AT(softmax->odds + first) - best)));
    softmax->lanes = lanes;
    add_up_odds(softmax);
}

/* Where the draw falls is unpredictable, so it is found by counting and not by a branch. */
Cell softmax_draw(const Softmax *softmax, Rng *rng) {
    float left = (float)(rng_next(rng) >> 41) * 0x1p-23f * softmax->total;
    int vector = 0;
    for (int earlier = 0; earlier < softmax->lanes / FLOAT_LANES - 1; earlier++)
        vector += softmax->running[earlier] <= left;
    float before = vector ? softmax->running[vector - 1] : 0;
    Cell first = vector * FLOAT_LANES, drawn = first;
    for (int lane = 0; lane < FLOAT_LANES - 1; lane++)
        drawn += (before += softmax->odds[first + lane]) <= left;
    /* Rounding may leave a little over, which goes to the last choice. */
    while (!(softmax->odds[drawn] > 0))
        drawn--;
    return drawn;
}

bool softmax_residual(Softmax *rest, const Softmax *now, const Softmax *earlier, Bitboard kept) {
    float scale = now->total / earlier->total;
    rest->lanes = now->lanes;
    EACH_FLOAT_VECTOR (first, now->lanes) {
        Floats given =
            floats_where(bb_byte(&kept, first), scale * FLOATS_AT(earlier->odds + first));
        FLOATS_AT(rest->odds + first) =
            floats_larger(FLOATS_AT(now->odds + first) - given, floats_of(0));
    }
    add_up_odds(rest);
    return rest->total > 1e-6f * now->total;
}
