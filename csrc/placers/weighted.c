#include "placers/weighted.h"

#include "base/floats.h"
#include "base/memory.h"

enum {
    TABLE_SIDE = 10,
    GIBBS_SWEEPS = 5,
    SPACED_SWEEPS = 10,
    FITTING_ROUNDS = 24,
    STEPS_A_ROUND = 8
};
enum { MOVES_A_ROUND = 4000 / WORK_DIVISOR };

/* Bounds a factor and its inverse, which would diverge where a target cannot be met. */
#define MOST_FACTOR 8.0f

/* Of a thousand games, those with a ship on each cell. Worked out from the 56,837 games of people
 * in github.com/cliambrown/battleship-data (MIT licence) at commit 3cb5352. */
static const uint8_t PEOPLE[TABLE_SIDE][TABLE_SIDE] = {
    {184, 178, 195, 192, 195, 189, 187, 190, 178, 172},
    {182, 166, 170, 172, 170, 170, 170, 169, 168, 190},
    {202, 170, 157, 152, 149, 148, 154, 158, 170, 206},
    {198, 175, 155, 150, 149, 153, 156, 156, 174, 199},
    {199, 177, 154, 152, 155, 159, 152, 155, 166, 195},
    {192, 177, 154, 153, 154, 158, 151, 154, 163, 190},
    {189, 175, 158, 154, 152, 152, 149, 153, 163, 185},
    {190, 166, 157, 154, 152, 152, 150, 155, 160, 188},
    {171, 163, 168, 170, 164, 165, 163, 162, 157, 181},
    {169, 183, 199, 192, 190, 182, 181, 185, 184, 187},
};

/* The line of the table that is as far from the same side; its middle stands for all beyond. */
static int table_line(int line, int lines) {
    int gap = 2 * line < lines ? line : lines - 1 - line;
    gap = gap < TABLE_SIDE / 2 ? gap : TABLE_SIDE / 2 - 1;
    return 2 * line < lines ? gap : TABLE_SIDE - 1 - gap;
}

static float as_people_do(const Rules *rules, Cell cell) {
    return PEOPLE[table_line(cell / rules->width, rules->height)]
                 [table_line(cell % rules->width, rules->width)];
}

static float evenly(const Rules *rules, Cell cell) {
    (void)rules, (void)cell;
    return 1;
}

const Weighting WEIGHTINGS[] = {
    {"human", "Each cell holds a ship as often as it did in 56,837 games of people.", as_people_do,
     false, false},
    {"guarded", "Leaves the least to gain, even for a shooter who knows how it hides.", evenly,
     true, true},
    {.name = NULL},
};

/* A Gibbs move: redraws the first ship by weight, and makes it the last. Unless `room` is NULL,
 * adds to it each placement's chance of being drawn, over its weight. */
static void move_first_ship(const float *weights, const Rules *rules, Placement *ships, Rng *rng,
                            float *room) {
    int size = placement_size(ships[0]), last = rules->ship_count - 1;
    for (int i = 0; i < last; i++)
        ships[i] = ships[i + 1];
    PlacementSet free = pset_clear_of(rules, rules->on_board[size], size, ships, last);
    double running[MAX_PER_SIZE], total = 0;
    int count = 0;
    for (int word = 0; word < DIRECTIONS * BOARD_WORDS; word++) {
        const float *own = weights + placement_at(size, ACROSS, word * WORD_BITS);
        for (uint64_t bits = free.along[word / BOARD_WORDS][word % BOARD_WORDS]; bits;
             bits &= bits - 1)
            running[count++] = total += own[word_first(bits)];
    }
    double point = rng_fraction(rng) * total;
    /* A binary search, with no branch to mispredict. */
    int drawn = 0;
    for (int span = count; span > 1; span -= span / 2)
        drawn += span / 2 & -(running[drawn + span / 2 - 1] <= point);
    ships[last] = pset_nth(free, size, drawn);
    if (room) {
        Placement listed[MAX_PER_SIZE];
        for (int i = pset_list(free, size, listed); i-- > 0;)
            room[listed[i]] += (float)(1 / total);
    }
}

typedef struct {
    const Rules *rules;
    int count;
    Placement ships[MAX_PLACEMENTS];
    float wanted[BOARD_BITS];     /* adds up to 1 */
    float factors[2][BOARD_BITS]; /* for all ships, and for the shortest alone */
    float room[MAX_PLACEMENTS];   /* how often the other ships leave a placement free */
    float chances[MAX_PLACEMENTS];
} Fit;

static bool is_shortest(const Rules *rules, Placement ship) {
    return placement_size(ship) == rules->size_count - 1;
}

/* Sets the weights from the factors, and the chances from the weights and the room. */
static void weigh(Fit *fit, float *weights) {
    float totals[MAX_SIZES] = {0};
    for (const Placement *ship = fit->ships; ship < fit->ships + fit->count; ship++) {
        float weight = 1;
        for (Bitboard cells = fit->rules->cells[*ship]; bb_any(cells);) {
            Cell cell = bb_pop(&cells);
            weight *= fit->factors[0][cell] *
                      (is_shortest(fit->rules, *ship) ? fit->factors[1][cell] : 1);
        }
        weights[*ship] = smaller(larger(weight, 1e-6f), 1e6f);
        totals[placement_size(*ship)] += fit->chances[*ship] = weights[*ship] * fit->room[*ship];
    }
    for (const Placement *ship = fit->ships; ship < fit->ships + fit->count; ship++)
        fit->chances[*ship] *= inverse(totals[placement_size(*ship)]);
}

/* Estimates the room from Gibbs moves. It is averaged with earlier rounds, to steady the fit. */
static void find_room(Fit *fit, const float *weights, Layout *layout, float kept, Rng *rng) {
    float seen[MAX_PLACEMENTS] = {0}, totals[MAX_SIZES] = {0};
    for (int move = 0; move < MOVES_A_ROUND; move++)
        move_first_ship(weights, fit->rules, layout->ships, rng, seen);
    for (const Placement *ship = fit->ships; ship < fit->ships + fit->count; ship++)
        totals[placement_size(*ship)] += seen[*ship];
    for (const Placement *ship = fit->ships; ship < fit->ships + fit->count; ship++)
        fit->room[*ship] =
            kept * fit->room[*ship] + (1 - kept) * seen[*ship] / totals[placement_size(*ship)];
}

/* Moves each cell's factor towards its target, for all ships or for the shortest alone. */
static void adjust_factors(Fit *fit, bool shortest) {
    const Rules *rules = fit->rules;
    float held[BOARD_BITS] = {0}, *factors = fit->factors[shortest];
    for (const Placement *ship = fit->ships; ship < fit->ships + fit->count; ship++)
        for (Bitboard cells = rules->cells[*ship];
             bb_any(cells) && (!shortest || is_shortest(rules, *ship));)
            held[bb_pop(&cells)] +=
                fit->chances[*ship] * (float)rules->ships_of[placement_size(*ship)];
    /* A cell's factor is one of a ship's many, so it takes only its part of the step. */
    float total = floats_sum(held, BOARD_BITS);
    float step = 1.5f / (float)(1 + rules->length[shortest ? rules->size_count - 1 : 0]);
    for (Cell cell = 0; cell < rules->cell_count; cell++) {
        float wanted = fit->wanted[cell] * total;
        float factor =
            factors[cell] * (1 + step * (wanted - held[cell]) / (wanted + held[cell] + 1e-9f));
        factors[cell] = smaller(larger(factor, 1 / MOST_FACTOR), MOST_FACTOR);
    }
}

Weights *weights_fit(const Weighting *weighting, const Rules *rules, const Uniform *uniform) {
    Weights *weights = allocate_zeros(sizeof *weights);
    if (weights && weighting->has_trained && load_guarded_weights(weights->table, rules)) {
        weights->weighting = weighting, weights->trained = true;
        apply_guarded_weights(weights->table, rules, &weights->prior, &weights->spaced);
        return weights;
    }
    Fit *fit = allocate_zeros(sizeof *fit);
    if (!weights || !fit) {
        release(weights), release(fit);
        return NULL;
    }
    weights->weighting = weighting, fit->rules = rules;
    for (int size = 0; size < rules->size_count; size++)
        fit->count += pset_list(rules->on_board[size], size, fit->ships + fit->count);
    for (int i = 0; i < fit->count; i++)
        fit->room[fit->ships[i]] = 1;
    for (Cell cell = 0; cell < rules->cell_count; cell++)
        fit->wanted[cell] = weighting->share(rules, cell),
        fit->factors[0][cell] = fit->factors[1][cell] = 1;
    float scale = 1 / floats_sum(fit->wanted, BOARD_BITS);
    EACH_FLOAT (cell, BOARD_BITS)
        fit->wanted[cell] *= scale;

    weigh(fit, weights->prior.of);
    Rng rng = rng_for(0, STREAM_WEIGHTINGS, 0);
    for (int round = 0; round < FITTING_ROUNDS; round++) {
        Layout layout = uniform_draw(uniform, &rng);
        find_room(fit, weights->prior.of, &layout, (float)round / (float)(round + 3), &rng);
        for (int step = 0; step < STEPS_A_ROUND; step++) {
            weigh(fit, weights->prior.of);
            adjust_factors(fit, weighting->shortest_too && rules->size_count > 1 && step % 2);
        }
    }
    release(fit);
    return weights;
}

void gibbs_resample(const Prior *prior, const Rules *rules, Layout *layout, Rng *rng) {
    for (int turn = 0; turn < GIBBS_SWEEPS * rules->ship_count; turn++)
        move_first_ship(prior->of, rules, layout->ships, rng, NULL);
    sort_ships(layout->ships, rules->ship_count);
}

void weights_resample(const Weights *weights, const Rules *rules, Layout *layout, Rng *rng) {
    if (weights->trained)
        spaced_resample(&weights->spaced, rules, SPACED_SWEEPS, layout, rng);
    else
        gibbs_resample(&weights->prior, rules, layout, rng);
}
