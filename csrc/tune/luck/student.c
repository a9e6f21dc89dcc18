#include "tune/luck/student.h"

#include <stddef.h>

#include "game/referee.h"
#include "tune/adam.h"
#include "tune/common.h"

#define TRACE 0.85f
#define DECAY 0.02f
#define CRITIC_PULL 0.15f

static void scatter(float *weights, size_t bytes, float width, Rng *rng) {
    for (size_t i = 0; i < bytes / sizeof *weights; i++)
        weights[i] = (float)(rng_fraction(rng) - 0.5) * width;
}

void student_init(Student *student, Rng *rng) {
    Worths *worths = &student->worths;
    scatter((float *)worths->first, sizeof worths->first, 0.5f, rng);
    scatter((float *)worths->second, sizeof worths->second, 0.5f, rng);
    scatter((float *)worths->last, sizeof worths->last, 0.1f, rng);
}

/* `earlier` gets the wishes for the inputs, unless it is NULL. */
ALWAYS_INLINE void pull_layer(const float *inputs, int input_count, const float *weights,
                              const float *restrict wishes, int count, float *restrict gradient,
                              float *restrict earlier) {
    for (int input = 0; input < input_count; input++) {
        for (int i = 0; i < count; i++)
            gradient[input * count + i] += inputs[input] * wishes[i];
        if (earlier)
            earlier[input] =
                (float)(inputs[input] > 0) * floats_dot(weights + input * count, wishes, count);
    }
}

static void pull(Student *student, const Appraisal *it, const float *wishes) {
    const Worths *worths = &student->worths;
    Worths *gradient = &student->gradient;
    float second[SECOND_LAYER], first[FIRST_LAYER];
    pull_layer(it->second, SECOND_LAYER, (const float *)worths->last, wishes, OUTPUTS,
               (float *)gradient->last, second);
    pull_layer(it->first, FIRST_LAYER, (const float *)worths->second, second, SECOND_LAYER,
               (float *)gradient->second, first);
    pull_layer(it->traits, TRAITS, (const float *)worths->first, first, FIRST_LAYER,
               (float *)gradient->first, NULL);
}

static void learn(Student *student, const Rules *rules, int count) {
    float unit = worth_unit(rules), next_misses = 0, regret = 0;
    while (count-- > 0) {
        const Appraisal *appraisal = &student->shots[count].appraisal;
        const float *surprises = student->shots[count].surprises;
        float misses = appraisal->outputs[MISSES_TO_COME] * student->shots[count].water / 4;
        float luck = 0, wishes[OUTPUTS];
        for (int kind = 0; kind < KINDS; kind++)
            luck += unit * appraisal->outputs[kind] * surprises[kind];
        regret = student->shots[count].missed + next_misses - misses - luck + TRACE * regret;
        for (int kind = 0; kind < KINDS; kind++)
            wishes[kind] = regret / unit * surprises[kind];
        wishes[MISSES_TO_COME] = CRITIC_PULL * regret / unit;
        pull(student, appraisal, wishes);
        next_misses = misses;
    }
}

double student_watch(Student *student, Assessor *assessor, uint64_t game, const Layout *layout,
                     const uint8_t *cells, int count) {
    const Rules *rules = assessor->position.rules;
    Referee referee;
    referee_start(&referee, rules, layout);
    assessor->worths = student->worths;
    assessor_start(assessor, TUNING_SEED, game);
    for (int i = 0, water = water_cells(rules); i < count; i++) {
        Shot shot = referee_answer(&referee, cells[i]);
        assessor_record(assessor, shot);
        student->shots[i].appraisal = assessor->appraisal;
        for (int kind = 0; kind < KINDS; kind++)
            student->shots[i].surprises[kind] =
                (float)((kind == kind_of(rules, shot)) - assessor->chances[kind]);
        student->shots[i].water = (float)water;
        water -= student->shots[i].missed = shot.answer == MISS;
    }
    learn(student, rules, count);
    return assessor->luck.shots;
}

void student_step(Student *student, float rate) {
    adam_step((float *)&student->worths, (float *)&student->gradient, (float *)&student->mean,
              (float *)&student->square, WORTH_WEIGHTS, ++student->steps, rate, DECAY);
}
