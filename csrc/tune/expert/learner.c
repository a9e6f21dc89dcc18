#include "tune/expert/learner.h"

#include <string.h>

#include "tune/adam.h"

#define DECAY 0.02f

void learner_init(Learner *learner, Rng *rng) {
    for (int row = 0; row < WIDTH; row++)
        for (int i = 0; i < WIDTH; i++) {
            learner->network.cell_to_hidden.rows[row][i] = (float)(rng_fraction(rng) - 0.5) * 0.6f;
            learner->network.position_to_hidden.rows[row][i] =
                (float)(rng_fraction(rng) - 0.5) * 0.3f;
        }
}

void learner_forward(const Learner *learner, const float *position, const float *gates,
                     const float *cells, int count, Pass *pass) {
    memcpy(pass->position, position, sizeof pass->position);
    memcpy(pass->gates, gates, sizeof pass->gates);
    memcpy(pass->cells, cells, (size_t)count * sizeof *pass->cells);
    pass->count = count;
    network_context(&learner->network, position, gates, &pass->context);
    for (int i = 0; i < count; i++)
        pass->scores[i] =
            network_score(&learner->network, &pass->context, pass->cells[i], pass->hidden[i]);
}

static void add_outer(Matrix *restrict matrix, const float *restrict a, const float *restrict b) {
    for (int row = 0; row < WIDTH; row++)
        for (int i = 0; i < WIDTH; i++)
            matrix->rows[row][i] += a[row] * b[i];
}

void learner_backward(Learner *learner, const Pass *pass, const float *wishes) {
    Context wish = {{0}, {0}, {0}};
    for (int cell = 0; cell < pass->count; cell++) {
        if (wishes[cell] == 0)
            continue;
        float hidden[WIDTH];
        for (int i = 0; i < WIDTH; i++) {
            float pull = wishes[cell] * pass->context.hidden_weight[i];
            hidden[i] = pass->hidden[cell][i] > 0 ? pull : 0;
            wish.hidden_bias[i] += hidden[i];
            wish.hidden_weight[i] += wishes[cell] * pass->hidden[cell][i];
            wish.cell_weight[i] += wishes[cell] * pass->cells[cell][i];
        }
        add_outer(&learner->gradient.cell_to_hidden, pass->cells[cell], hidden);
    }
    add_outer(&learner->gradient.position_to_hidden, pass->position, wish.hidden_bias);
    add_outer(&learner->gradient.gate_to_hidden_weight, pass->gates, wish.hidden_weight);
    add_outer(&learner->gradient.gate_to_cell_weight, pass->gates, wish.cell_weight);
}

void learner_step(Learner *learner, float rate) {
    adam_step((float *)&learner->network, (float *)&learner->gradient, (float *)&learner->mean,
              (float *)&learner->square, NETWORK_WEIGHTS, ++learner->steps, rate, DECAY);
}
