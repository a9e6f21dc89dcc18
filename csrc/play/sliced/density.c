#include "play/sliced/density.h"

#include <string.h>

static void record_answers(SlicedDensity *restrict games, int cells,
                           const SlicedAnswers *restrict answers, Slice started) {
    Slice anew = games->firing | started, open_over[SLICED_LONGEST - 1] = {NO_LANES};
    for (Cell cell = 0; cell < cells; cell++) {
        Slice shot = games->shots[cell];
        Slice hits = games->hits[cell] = (games->hits[cell] | (shot & answers->hit)) & ~started;
        Slice room = games->room[cell] =
            (games->room[cell] & ~(shot & ~hits) & ~answers->wreck[cell]) | started;
        Slice unshot = games->unshot[cell] = (games->unshot[cell] & ~shot) | started;
        games->ties[cell] = slice_select(anew, unshot, games->ties[cell]);
        slice_tally(open_over, SLICED_LONGEST - 1, hits & room);
    }
    /* A placement that is hit all over covers no unshot cell, so it needs no rank. */
    for (int n = 0; n < SLICED_LONGEST - 1; n++)
        games->rank_over[n] = slice_select(anew, open_over[n], games->rank_over[n + 1]);
    EACH_SLICED_SIZE (size) {
        Slice alone = size == TWIN_SIZE ? ~games->both_twins : ~NO_LANES;
        games->afloat[size] = (games->afloat[size] & ~(answers->sunk[size] & alone)) | started;
        games->must_avoid[size] = answers->hit & ~answers->hit_size[size];
        games->must_cover[size] = answers->hit_size[size] & alone;
    }
    games->both_twins = (games->both_twins & ~answers->sunk[TWIN_SIZE]) | started;
    slice_tally(games->twin_hits_over, SLICED_LENGTH(TWIN_SIZE), answers->hit_size[TWIN_SIZE]);
    for (int n = 0; n < SLICED_LENGTH(TWIN_SIZE); n++)
        games->twin_hits_over[n] &= ~started;
}

/* Where ships keep apart, none lies at the corner of a hit. */
static void close_corners(SlicedDensity *games, int width, int height) {
    for (int row = 0; row < height; row++)
        for (int column = 0, cell = row * width; column < width; column++, cell++) {
            Slice beside = (column > 0 ? games->hits[cell - 1] : NO_LANES) |
                           (column + 1 < width ? games->hits[cell + 1] : NO_LANES);
            if (row > 0)
                games->room[cell - width] &= ~beside;
            if (row + 1 < height)
                games->room[cell + width] &= ~beside;
        }
}

/* The loops have a copy for each way that the last two are set. */
typedef struct {
    const Rules *rules;
    Slice started;
    bool apart, named;
} StepTerms;

/* The cells of a row or a column. */
typedef struct {
    Direction direction;
    Cell first;
    int step, count;
} Line;

ALWAYS_INLINE Line line_of(const Rules *rules, Direction direction, int index) {
    return direction == ACROSS ? (Line){ACROSS, index * rules->width, 1, rules->width}
                               : (Line){DOWN, index, rules->width, rules->height};
}

ALWAYS_INLINE int line_count(const Rules *rules, Direction direction) {
    return direction == ACROSS ? rules->height : rules->width;
}

/* Sets `counted` to the candidates of each game's rank in a line, by their sterns. */
ALWAYS_INLINE void find_candidates(SlicedDensity *restrict games, Line line, StepTerms terms,
                                   Slice (*restrict counted)[SLICED_SIZES]) {
    /* Of the last L cells: whether all have room, and whether the last shot is one of them. With k
     * more hits, would they have enough for the rank? */
    Slice roomy[SLICED_LONGEST + 1] = {~NO_LANES}, struck[SLICED_LONGEST + 1] = {NO_LANES};
    Slice enough[SLICED_LONGEST + 1][SLICED_LONGEST + 1] = {{NO_LANES}};
    FOR_UNROLLED (int k = 0; k <= SLICED_LONGEST; k++)
        enough[0][k] = k < SLICED_LONGEST - 1 ? ~games->rank_over[k] : ~NO_LANES;
    for (int i = 0, cell = line.first; i < line.count; i++, cell += line.step) {
        Slice hit = games->hits[cell];
        FOR_UNROLLED (int length = SLICED_LONGEST; length > 0; length--) {
            roomy[length] = roomy[length - 1] & games->room[cell];
            struck[length] = struck[length - 1] | games->shots[cell];
            FOR_UNROLLED (int k = 0; k + length <= SLICED_LONGEST; k++)
                enough[length][k] = enough[length - 1][k] | (enough[length - 1][k + 1] & hit);
        }
        /* Where ships keep apart, none ends next to a hit. */
        roomy[0] = terms.apart ? ~hit : ~NO_LANES;
        Slice next = terms.apart && i + 1 < line.count ? games->hits[cell + line.step] : NO_LANES;
        EACH_SLICED_SIZE (size) {
            int length = SLICED_LENGTH(size);
            Slice kept = roomy[length] & enough[length][0] & games->afloat[size] & ~next;
            if (terms.named) {
                Slice *agreeing = &games->agreeing[line.direction][cell][size];
                Slice out =
                    slice_select(struck[length], games->must_avoid[size], games->must_cover[size]);
                kept &= *agreeing = (*agreeing & ~out) | terms.started;
            }
            counted[i][size] = kept;
        }
    }
}

/* Sets `bits` to the number of candidates on a cell, in binary. `counted` starts with those whose
 * stern it is. The twins' count twice while both are afloat. */
ALWAYS_INLINE void count_covering(const Slice (*counted)[SLICED_SIZES], Slice both_twins,
                                  Slice *bits) {
    Slice twin_ones = counted[0][TWIN_SIZE];
    Slice twin_twos = slice_add(&twin_ones, counted[1][TWIN_SIZE], counted[2][TWIN_SIZE]);

    Slice ones = twin_ones & ~both_twins, twos = slice_select(both_twins, twin_ones, twin_twos);
    Slice fours = twin_twos & both_twins;
    Slice a = slice_add(&ones, counted[0][0], counted[1][0]);
    Slice b = slice_add(&ones, counted[2][0], counted[3][0]);
    Slice c = slice_add(&twos, a, b);
    a = slice_add(&ones, counted[4][0], counted[0][1]);
    b = slice_add(&ones, counted[1][1], counted[2][1]);
    Slice eights = slice_add(&fours, c, slice_add(&twos, a, b));
    a = slice_add(&ones, counted[3][1], counted[0][3]);
    b = slice_add_one(&ones, counted[1][3]);
    Slice sixteens = slice_add_one(&eights, slice_add_one(&fours, slice_add(&twos, a, b)));
    bits[0] = ones, bits[1] = twos, bits[2] = fours, bits[3] = eights, bits[4] = sixteens;
}

/* The rows set the densities, and the columns add to them. */
ALWAYS_INLINE void add_up_lines(SlicedDensity *restrict games, Direction direction,
                                StepTerms terms) {
    bool across = direction == ACROSS;
    Slice counted[MAX_SIDE + SLICED_LONGEST][SLICED_SIZES]; /* with zeros past the line's end */
    memset(counted + line_of(terms.rules, direction, 0).count, 0,
           (SLICED_LONGEST - 1) * sizeof *counted);
    for (int index = 0; index < line_count(terms.rules, direction); index++) {
        Line line = line_of(terms.rules, direction, index);
        find_candidates(games, line, terms, counted);
        for (int i = 0, cell = line.first; i < line.count; i++, cell += line.step) {
            Slice bits[DENSITY_BITS - 1], carry = NO_LANES;
            count_covering((const Slice(*)[SLICED_SIZES])counted + i, games->both_twins, bits);
            FOR_UNROLLED (int bit = 0; bit < DENSITY_BITS - 1; bit++) {
                Slice *density = &games->densities[bit][cell];
                if (across)
                    *density = bits[bit];
                else
                    carry = bit ? slice_add(density, bits[bit], carry)
                                : slice_add_one(density, bits[bit]);
            }
            if (!across)
                games->densities[DENSITY_BITS - 1][cell] = carry;
        }
    }
}

ALWAYS_INLINE void find_densities(SlicedDensity *games, StepTerms terms) {
    add_up_lines(games, ACROSS, terms);
    add_up_lines(games, DOWN, terms);
}

/* Keeps the densest ties, bit by bit from the highest. Returns the lanes that have several. */
static Slice narrow_ties(SlicedDensity *restrict games, int cells) {
    Slice some = NO_LANES;
    for (Cell cell = 0; cell < cells; cell++)
        some |= games->ties[cell] & games->densities[DENSITY_BITS - 1][cell];
    for (int bit = DENSITY_BITS - 1; bit > 0; bit--) {
        Slice none = ~some;
        some = NO_LANES;
        for (Cell cell = 0; cell < cells; cell++)
            some |= (games->ties[cell] &= games->densities[bit][cell] | none) &
                    games->densities[bit - 1][cell];
    }
    Slice seen = NO_LANES, several = NO_LANES;
    for (Cell cell = 0; cell < cells; cell++) {
        Slice tie = games->ties[cell] &= games->densities[0][cell] | ~some;
        games->shots[cell] = tie & ~seen;
        several |= tie & seen;
        seen |= tie;
    }
    return several;
}

void sliced_density_step(SlicedDensity *games, const Rules *rules, const SlicedAnswers *answers,
                         Slice started) {
    record_answers(games, rules->cell_count, answers, started);
    if (rules->apart)
        close_corners(games, rules->width, rules->height);
    if (rules->sunk == SUNK_NAMED)
        find_densities(games, (StepTerms){rules, started, rules->apart, true});
    else if (rules->apart)
        find_densities(games, (StepTerms){rules, started, true, false});
    else
        find_densities(games, (StepTerms){rules, started, false, false});
    Slice firing = games->firing = ~narrow_ties(games, rules->cell_count) | ~games->rank_over[0];
    for (Cell cell = 0; cell < rules->cell_count; cell++)
        games->shots[cell] &= firing;
}

/* The lanes where a ship that sank could lie in several ways on the open hits and the last shot. */
static Slice unlocated_wrecks(const SlicedDensity *games, const Rules *rules, const Slice *sunk) {
    Slice seen = NO_LANES, several = NO_LANES;
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
        for (int index = 0; index < line_count(rules, direction); index++) {
            Line line = line_of(rules, direction, index);
            /* Of the last L cells: whether all are hit, without the last shot and with it. */
            Slice all_hit[SLICED_LONGEST + 1] = {~NO_LANES};
            Slice by_shot[SLICED_LONGEST + 1] = {NO_LANES};
            for (int i = 0, cell = line.first; i < line.count; i++, cell += line.step) {
                Slice open = games->hits[cell] & games->room[cell], way = NO_LANES;
                FOR_UNROLLED (int length = SLICED_LONGEST; length > 0; length--) {
                    by_shot[length] =
                        (by_shot[length - 1] & open) | (all_hit[length - 1] & games->shots[cell]);
                    all_hit[length] = all_hit[length - 1] & open;
                }
                EACH_SLICED_SIZE (size)
                    way |= by_shot[SLICED_LENGTH(size)] & sunk[size];
                several |= seen & way;
                seen |= way;
            }
        }
    return several;
}

Slice sliced_density_doubts(const SlicedDensity *games, const Rules *rules,
                            const SlicedAnswers *answers) {
    /* If the other twin is damaged too, its candidates must now cover its earlier hits. */
    if (rules->sunk == SUNK_NAMED)
        return answers->sunk[TWIN_SIZE] & games->both_twins &
               games->twin_hits_over[SLICED_LENGTH(TWIN_SIZE) - 1];
    return rules->sunk == SUNK_LENGTH && !rules->apart
               ? unlocated_wrecks(games, rules, answers->sunk)
               : NO_LANES;
}
