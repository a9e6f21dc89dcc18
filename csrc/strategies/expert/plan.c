#include "strategies/expert/plan.h"

#include <string.h>

#include "base/natives.h"

enum { ROUNDS = 8 };

/* How readily a cell is needed, and how far it moves towards that in a round. */
#define SHARPNESS 16.0f
#define DAMPING 0.6f
/* A cell's escaping weight is judged partly against its own weight, since even unlikely placements
 * must be caught in the end, and this much against the best cell's. */
#define SCALE_MIX 0.3f

ALWAYS_INLINE Natives times_shifts(Natives product, const float *values, int step, int count) {
    for (int i = 0; i < count; i++)
        product *= natives_ahead(values, i * step);
    return product;
}

enum { FIRST_SHARE, SECOND_SHARE, HALFWAY_SHARE, LAST_SHARE, NEEDED };

/* A planned ship's length along each direction; zeros if there is no such ship. */
typedef struct {
    int across, down;
} Lengths;

/* Each lies beside a margin of zeros, on the side that it is read from. */
typedef struct {
    FLOAT_ALIGNED float spared[2 * BOARD_BITS], escaping[PLANNED_SIZES][DIRECTIONS][2 * BOARD_BITS];
} Field;

/* Sets the weight of each placement of one size that escapes all its cells. */
ALWAYS_INLINE void find_escaping(Field *field, const Plan *plan, int i, Lengths lengths, int width,
                                 Cell first) {
    if (!lengths.across)
        return;
    Natives across = NATIVES_AT(plan->weights[i][ACROSS] + first);
    Natives down = NATIVES_AT(plan->weights[i][DOWN] + first);
    NATIVES_AT(field->escaping[i][ACROSS] + BOARD_BITS + first) =
        times_shifts(across, field->spared + first, 1, lengths.across);
    NATIVES_AT(field->escaping[i][DOWN] + BOARD_BITS + first) =
        times_shifts(down, field->spared + first, width, lengths.down);
}

ALWAYS_INLINE Natives plus_escaping(Natives sum, const Field *field, int i, Lengths lengths,
                                    int width, Cell first) {
    sum = plus_shifts(sum, field->escaping[i][ACROSS] + BOARD_BITS + first, -1, lengths.across);
    return plus_shifts(sum, field->escaping[i][DOWN] + BOARD_BITS + first, -width, lengths.down);
}

/* Given constants for all but `plan`, AVX-512 keeps the whole field in its registers. */
#ifdef __AVX512F__
#define EACH_FIELD_VECTOR(first, lanes)                                                            \
    _Pragma("GCC unroll 8") for (int first = 0; first < (lanes); first += NATIVE_LANES)
#else
#define EACH_FIELD_VECTOR EACH_NATIVE_VECTOR
#endif

ALWAYS_INLINE void play_rounds(Plan *restrict plan, Lengths shorter, Lengths longer, int width,
                               int lanes) {
    Field field;
    float *spared = field.spared, *needed = plan->features[NEEDED];
    EACH_FIELD_VECTOR (first, BOARD_BITS) {
        NATIVES_AT(spared + first) = NATIVES_AT(plan->spared + first);
        NATIVES_AT(spared + BOARD_BITS + first) = (Natives){0};
        for (int i = 0; i < PLANNED_SIZES; i++)
            NATIVES_AT(field.escaping[i][ACROSS] + first) =
                NATIVES_AT(field.escaping[i][DOWN] + first) = (Natives){0};
    }
    for (int round = 0; round < ROUNDS; round++) {
        EACH_FIELD_VECTOR (first, lanes) {
            find_escaping(&field, plan, 0, shorter, width, first);
            find_escaping(&field, plan, 1, longer, width, first);
        }
        float *shares = plan->features[round < 2            ? round
                                       : round < ROUNDS / 2 ? HALFWAY_SHARE
                                                            : LAST_SHARE];
        EACH_FIELD_VECTOR (first, lanes) {
            Natives through = plus_escaping((Natives){0}, &field, 0, shorter, width, first);
            through = plus_escaping(through, &field, 1, longer, width, first);
            Natives own = NATIVES_AT(spared + first);
            Natives share = NATIVES_AT(shares + first) =
                through / own * NATIVES_AT(plan->scale + first);
            NATIVES_AT(spared + first) +=
                DAMPING * (1 / (1 + SHARPNESS * share * share * share) - own);
        }
    }
    EACH_FIELD_VECTOR (first, lanes)
        NATIVES_AT(needed + first) = 1 - NATIVES_AT(spared + first);
}

/* The usual lengths, and the usual board, get a copy each of the rounds. */
static void play_rounds_for_sizes(Plan *plan, const Rules *rules) {
    int width = rules->width, lanes = whole_floats(rules->cell_count);
    Lengths of[PLANNED_SIZES] = {{0}};
    for (int i = 0; i < plan->size_count; i++)
        of[i] = (Lengths){rules->length[plan->sizes[i]], length_along(rules, plan->sizes[i], DOWN)};
    bool is_usual = NATIVE_LANES > (int)FLOAT_LANES && width == 10 && rules->height == 10;
#define TRY_LENGTHS(a, b)                                                                          \
    if (of[0].down == a && of[1].across == b && of[1].down == b)                                   \
    return is_usual ? play_rounds(plan, (Lengths){a, a}, (Lengths){b, b}, 10, 100)                 \
                    : play_rounds(plan, (Lengths){a, a}, (Lengths){b, b}, width, lanes)
    TRY_LENGTHS(2, 3);
    TRY_LENGTHS(2, 0);
    TRY_LENGTHS(3, 0);
    TRY_LENGTHS(3, 4);
    TRY_LENGTHS(2, 4);
    TRY_LENGTHS(2, 5);
    TRY_LENGTHS(3, 5);
    TRY_LENGTHS(4, 0);
    TRY_LENGTHS(5, 0);
    play_rounds(plan, of[0], of[1], width, lanes);
}

void plan_search(Plan *plan, const Rules *rules, const float *restrict urgent) {
    EACH_NATIVE_VECTOR (first, rules->cell_count) {
        Natives own = NATIVES_AT(urgent + first);
        NATIVES_AT(plan->scale + first) = 1 / (own * (1 - SCALE_MIX) + SCALE_MIX);
        NATIVES_AT(plan->spared + first) = 1 / (1 + 1.5f * own * own);
    }
    if (plan->size_count) {
        play_rounds_for_sizes(plan, rules);
        return;
    }
    memset(plan->features, 0, sizeof plan->features);
    EACH_NATIVE_VECTOR (first, rules->cell_count)
        NATIVES_AT(plan->features[NEEDED] + first) = 1 - NATIVES_AT(plan->spared + first);
}
