#include "tune/expert/trainer.h"

#include <string.h>

#include "tune/adam.h"

#define DECAY 0.02f

void trainer_init(Trainer *trainer, Rng *rng) {
    for (int row = 0; row < WIDTH; row++)
        for (int i = 0; i < WIDTH; i++) {
            trainer->network.cell_to_hidden.rows[row][i] = (float)(rng_fraction(rng) - 0.5) * 0.6f;
            trainer->network.position_to_hidden.rows[row][i] =
                (float)(rng_fraction(rng) - 0.5) * 0.3f;
        }
}

void trainer_forward(const Trainer *trainer, const float *position, const float *gates,
                     const float *cells, int count, Pass *pass) {
    memcpy(pass->position, position, sizeof pass->position);
    memcpy(pass->gates, gates, sizeof pass->gates);
    memcpy(pass->cells, cells, (size_t)count * sizeof *pass->cells);
    pass->count = count;
    network_context(&trainer->network, position, gates, &pass->context);
    for (int i = 0; i < count; i++)
        pass->scores[i] =
            network_score(&trainer->network, &pass->context, pass->cells[i], pass->hidden[i]);
}

static void add_outer(Matrix *restrict matrix, const float *restrict a, const float *restrict b) {
    for (int row = 0; row < WIDTH; row++)
        for (int i = 0; i < WIDTH; i++)
            matrix->rows[row][i] += a[row] * b[i];
}

void trainer_backward(Trainer *trainer, const Pass *pass, const float *deltas) {
    Context delta = {{0}, {0}, {0}};
    for (int cell = 0; cell < pass->count; cell++) {
        if (deltas[cell] == 0)
            continue;
        float hidden[WIDTH];
        for (int i = 0; i < WIDTH; i++) {
            float pull = deltas[cell] * pass->context.hidden_weight[i];
            hidden[i] = pass->hidden[cell][i] > 0 ? pull : 0;
            delta.hidden_bias[i] += hidden[i];
            delta.hidden_weight[i] += deltas[cell] * pass->hidden[cell][i];
            delta.cell_weight[i] += deltas[cell] * pass->cells[cell][i];
        }
        add_outer(&trainer->gradient.cell_to_hidden, pass->cells[cell], hidden);
    }
    add_outer(&trainer->gradient.position_to_hidden, pass->position, delta.hidden_bias);
    add_outer(&trainer->gradient.gate_to_hidden_weight, pass->gates, delta.hidden_weight);
    add_outer(&trainer->gradient.gate_to_cell_weight, pass->gates, delta.cell_weight);
}

void trainer_step(Trainer *trainer, float rate) {
    adam_step((float *)&trainer->network, (float *)&trainer->gradient, (float *)&trainer->mean,
              (float *)&trainer->square, NETWORK_WEIGHTS, ++trainer->steps, rate, DECAY);
}
