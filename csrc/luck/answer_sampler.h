/* Gives the chance of each kind of answer to a shot, without bias.
 *
 * Where it is quick, the layouts are counted. Elsewhere a sample of possible layouts answers the
 * shot too, and a kind's chance is its share of all the answers, the true one included. The samples
 * are independent, so they are exchangeable with the true layout: given those shares, they are the
 * true answer's exact chances. That holds for a sample of any size, and for any use made of the
 * shares. The pool of odds/sampling/sampler.h would not do, as its draws are dependent. */
#pragma once

#include "base/rng.h"
#include "game/layout.h"
#include "odds/counting/counter.h"

/* Ships are told apart by their length, up to this. */
enum { LENGTHS = 5 };

/* The answer that first tells a ship's length has a kind for each: the sinking, or under SUNK_NAMED
 * the hit. The other of the two is KIND_HIT. Lumping answers together leaves noise, but no bias. */
enum { KIND_MISS, KIND_HIT, KIND_TELLING, KINDS = KIND_TELLING + LENGTHS };

ALWAYS_INLINE int length_index(const Rules *rules, int size) {
    return (rules->length[size] < LENGTHS ? rules->length[size] : LENGTHS) - 1;
}

ALWAYS_INLINE int kind_of(const Rules *rules, Shot shot) {
    Answer telling = rules->sunk == SUNK_NAMED ? HIT : SUNK;
    return shot.answer == MISS      ? KIND_MISS
           : shot.answer == telling ? KIND_TELLING + length_index(rules, shot.size)
                                    : KIND_HIT;
}

enum { ANSWER_SAMPLES = 48, MOST_ANSWER_COVERS = 400 };

typedef struct {
    Layout layout;
    Bitboard cells;
} Sample;

typedef struct {
    int size;
    int rest_until; /* the shot before which no covers are listed again, as they were too many */
    Sample samples[ANSWER_SAMPLES];

    /* The rest is working space. */
    Counter *counter;
    int cover_count;
    Partial covers[MOST_ANSWER_COVERS];
    double weight_to[MOST_ANSWER_COVERS]; /* of the covers up to and with each */
} AnswerSampler;

/* False when out of memory. Either way, answer_sampler_free releases it. */
bool answer_sampler_init(AnswerSampler *sampler, const Rules *rules);
void answer_sampler_free(AnswerSampler *sampler);

ALWAYS_INLINE void answer_sampler_start(AnswerSampler *sampler) {
    sampler->size = sampler->rest_until = 0;
}

/* Writes the chances of the KINDS. It must be given every shot of a game, with the position before
 * it. If no sample can be drawn, the true answer is taken as certain. */
void answer_chances(AnswerSampler *sampler, const Position *position, Shot shot, Rng *rng,
                    double *chances);
