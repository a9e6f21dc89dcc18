#include "tune/luck/trainer.h"

#include <stddef.h>

#include "game/referee.h"
#include "tune/adam.h"
#include "tune/common.h"

#define LAMBDA 0.85f
#define DECAY 0.02f
#define CRITIC_WEIGHT 0.15f

static void randomise(float *weights, size_t bytes, float width, Rng *rng) {
    for (size_t i = 0; i < bytes / sizeof *weights; i++)
        weights[i] = (float)(rng_fraction(rng) - 0.5) * width;
}

void trainer_init(Trainer *trainer, Rng *rng) {
    ValueNetwork *network = &trainer->network;
    randomise((float *)network->first, sizeof network->first, 0.5f, rng);
    randomise((float *)network->second, sizeof network->second, 0.5f, rng);
    randomise((float *)network->last, sizeof network->last, 0.1f, rng);
}

/* `earlier` gets the deltas of the inputs, unless it is NULL. */
ALWAYS_INLINE void backward_layer(const float *inputs, int input_count, const float *weights,
                                  const float *restrict deltas, int count, float *restrict gradient,
                                  float *restrict earlier) {
    for (int input = 0; input < input_count; input++) {
        for (int i = 0; i < count; i++)
            gradient[input * count + i] += inputs[input] * deltas[i];
        if (earlier)
            earlier[input] =
                (float)(inputs[input] > 0) * floats_dot(weights + input * count, deltas, count);
    }
}

static void backward(Trainer *trainer, const Activations *it, const float *deltas) {
    const ValueNetwork *network = &trainer->network;
    ValueNetwork *gradient = &trainer->gradient;
    float second[SECOND_LAYER], first[FIRST_LAYER];
    backward_layer(it->second, SECOND_LAYER, (const float *)network->last, deltas, OUTPUTS,
                   (float *)gradient->last, second);
    backward_layer(it->first, FIRST_LAYER, (const float *)network->second, second, SECOND_LAYER,
                   (float *)gradient->second, first);
    backward_layer(it->inputs, INPUTS, (const float *)network->first, first, FIRST_LAYER,
                   (float *)gradient->first, NULL);
}

static void learn(Trainer *trainer, const Rules *rules, int count) {
    float unit = value_unit(rules), next_misses = 0, td_error = 0;
    while (count-- > 0) {
        const Activations *activations = &trainer->shots[count].activations;
        const float *residuals = trainer->shots[count].residuals;
        float misses = activations->outputs[MISSES_TO_COME] * trainer->shots[count].water / 4;
        float luck = 0, deltas[OUTPUTS];
        for (int kind = 0; kind < KINDS; kind++)
            luck += unit * activations->outputs[kind] * residuals[kind];
        td_error = trainer->shots[count].missed + next_misses - misses - luck + LAMBDA * td_error;
        for (int kind = 0; kind < KINDS; kind++)
            deltas[kind] = td_error / unit * residuals[kind];
        deltas[MISSES_TO_COME] = CRITIC_WEIGHT * td_error / unit;
        backward(trainer, activations, deltas);
        next_misses = misses;
    }
}

double trainer_add_game(Trainer *trainer, Assessor *assessor, uint64_t game, const Layout *layout,
                        const uint8_t *cells, int count) {
    const Rules *rules = assessor->position.rules;
    Referee referee;
    referee_start(&referee, rules, layout);
    assessor->network = trainer->network;
    assessor_start(assessor, TUNING_SEED, game);
    for (int i = 0, water = water_cells(rules); i < count; i++) {
        Shot shot = referee_answer(&referee, cells[i]);
        assessor_record(assessor, shot);
        trainer->shots[i].activations = assessor->activations;
        for (int kind = 0; kind < KINDS; kind++)
            trainer->shots[i].residuals[kind] =
                (float)((kind == kind_of(rules, shot)) - assessor->chances[kind]);
        trainer->shots[i].water = (float)water;
        water -= trainer->shots[i].missed = shot.answer == MISS;
    }
    learn(trainer, rules, count);
    return assessor->luck.shots;
}

void trainer_step(Trainer *trainer, float rate) {
    adam_step((float *)&trainer->network, (float *)&trainer->gradient, (float *)&trainer->mean,
              (float *)&trainer->square, VALUE_WEIGHTS, ++trainer->steps, rate, DECAY);
}
