#include "play/sliced/referee.h"

/* The longer ships have the fewer bits to set. */
static const int CODES[SLICED_SHIPS] = {1, 2, 4, 3, 5}, SIZE_OF[SLICED_SHIPS] = {0, 1, 2, 2, 3};

#define EACH_SLICED_SHIP(ship) FOR_UNROLLED (int ship = 0; ship < SLICED_SHIPS; ship++)
#define EACH_CODE_BIT(bit) FOR_UNROLLED (int bit = 0; bit < SHIP_CODE_BITS; bit++)

void sliced_referee_set(SlicedReferee *referee, const Rules *rules, unsigned lane,
                        const Layout *layout, bool present) {
    EACH_SLICED_SHIP (ship) {
        Cell bow = placement_bow(layout->ships[ship]);
        int step = rules->step[placement_direction(layout->ships[ship])];
        FOR_UNROLLED (int part = 0; part < SLICED_LENGTH(SIZE_OF[ship]); part++)
            EACH_CODE_BIT (bit)
                if (CODES[ship] >> bit & 1)
                    slice_set(&referee->codes[bow + part * step][bit], lane, present);
    }
}

Slice sliced_referee_answer(SlicedReferee *restrict referee, const Rules *rules,
                            const Slice *restrict shots, Slice started,
                            SlicedAnswers *restrict answers) {
    int cells = rules->cell_count;
    Slice code[SHIP_CODE_BITS] = {NO_LANES}, any_sunk = NO_LANES, all_sunk = ~NO_LANES;
    for (Cell cell = 0; cell < cells; cell++)
        EACH_CODE_BIT (bit)
            code[bit] |= shots[cell] & referee->codes[cell][bit];
    answers->hit = code[0] | code[1] | code[2];
    EACH_SLICED_SIZE (size)
        answers->hit_size[size] = answers->sunk[size] = NO_LANES;
    EACH_SLICED_SHIP (ship) {
        int size = SIZE_OF[ship], length = SLICED_LENGTH(size);
        Slice hit = ~NO_LANES, *hits_over = referee->hits_over[ship];
        EACH_CODE_BIT (bit)
            hit &= CODES[ship] >> bit & 1 ? code[bit] : ~code[bit];
        FOR_UNROLLED (int n = 0; n < length; n++)
            hits_over[n] &= ~started;
        slice_tally(hits_over, length, hit);
        if (rules->sunk == SUNK_NAMED)
            answers->hit_size[size] |= hit;
        answers->sunk[size] |= hit & hits_over[length - 1];
        any_sunk |= answers->sunk[size], all_sunk &= hits_over[length - 1];
    }
    for (Cell cell = 0; cell < cells; cell++) {
        Slice wreck = any_sunk, *own = referee->codes[cell];
        EACH_CODE_BIT (bit)
            wreck &= ~(own[bit] ^ code[bit]);
        EACH_CODE_BIT (bit)
            own[bit] &= ~wreck;
        answers->wreck[cell] = wreck;
    }
    return all_sunk & any_sunk;
}
