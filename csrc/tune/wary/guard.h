/* Trains the placer `guarded` by policy gradient, while a shooter learns its best reply.
 *
 * The hider has only weights that the shooter is told (conditioning.h), so it cannot gain from
 * a mere blind spot of that shooter. What it keeps is the average of its weights over time, as in
 * fictitious play. */
#pragma once

#include "placers/weighted.h"

typedef struct {
    const Rules *rules;
    Weights *weights; /* of the placer that deals */
    float logs[GUARDED_WEIGHTS], summed_logs[GUARDED_WEIGHTS], summed;
    /* Since the last step: how often each weight was used, and the shots beyond the usual. */
    float uses[GUARDED_WEIGHTS], extra_shots[GUARDED_WEIGHTS];
    float usual_uses[GUARDED_WEIGHTS], usual_shots, games;
} Guard;

/* Starts from even weights. */
void guard_init(Guard *guard, const Rules *rules, Weights *weights);

void guard_learn(Guard *guard, const Layout *layout, float shots);

/* Moves each weight's logarithm by `rate` times the shots that it added. The average takes in the
 * result if it `counts`. */
void guard_step(Guard *guard, float rate, bool counts);

/* Gives the placer the average. */
void guard_settle(Guard *guard);
