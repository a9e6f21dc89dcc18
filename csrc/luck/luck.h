/* Computes a game's luck: how much longer or shorter it was by chance. It is a control variate, as
 * in AIVAT.
 *
 * A shot's luck is the value of its answer less the expected value of the answers that it might
 * have had. On uniform layouts that has mean zero whatever was known before, so a game's sum has
 * too, for any shooter and wherever it stops.
 *
 * A test of means needs to know their range. So where some answer would take the sum above the
 * misses so far, or below minus `most_good_luck`, all that shot's values are shrunk. */
#pragma once

#include "luck/value_network.h"

enum { LUCK_VERSION = 2 }; /* rises when any game's luck changes */

/* A sixth, rounded up. Less leaves more noise, and more makes verdicts wait for a longer game. */
ALWAYS_INLINE int most_good_luck(int water) { return (water + 5) / 6; }

typedef struct {
    double shots;    /* the game's luck; above zero if it was long by chance */
    double surplus;  /* hits less their chances, by which the tests check those chances */
    double variance; /* of that */
} Luck;

typedef struct {
    ValueNetwork network;
    double weight; /* multiplies every value */

    Position position;
    Luck luck; /* so far */
    Rng rng;
    AnswerSampler sampler;
    LuckFeatures features;
    Activations activations; /* of the last shot, as are the chances */
    double chances[KINDS];
} Assessor;

/* NULL when out of memory. */
Assessor *assessor_create(const Rules *rules, double weight);
void assessor_destroy(Assessor *assessor);

/* The samples are drawn from the game's own seed, so they are as hidden as the layout. */
void assessor_start(Assessor *assessor, uint64_t seed, uint64_t game);

/* The answer must be a possible one. */
void assessor_record(Assessor *assessor, Shot shot);

/* A whole game, or the start of one. The shots must be legal. */
Luck assess_game(Assessor *assessor, uint64_t seed, uint64_t game, const Layout *layout,
                 const uint8_t *cells, int count);

/* An adversarial shooter, to test that luck is unbiased. Of the likelier cells it takes the one
 * where a miss would count as unluckiest, and it gives up once its luck is over `enough`. Returns
 * its shots. */
int play_perversely(Assessor *assessor, uint64_t seed, uint64_t game, const Layout *layout,
                    double enough, uint8_t *cells);
