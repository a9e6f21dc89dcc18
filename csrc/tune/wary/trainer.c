#include "tune/wary/trainer.h"

#include "base/memory.h"
#include "game/referee.h"
#include "odds/approximating/density.h"

#define CRITIC_RATE 0.0005f
#define DECAY 0.003f
/* The lambda of generalised advantage estimation. A lower one relies more on the critic, which
 * does not see what it costs to leave a nook for last. */
#define LAMBDA 0.985f

Trainer *trainer_create(const Rules *rules, Rng *rng) {
    Trainer *trainer = allocate_zeros(sizeof *trainer);
    if (!trainer)
        return NULL;
    wary_sampler_init(&trainer->sampler, rules);
    WaryPolicy *policy = &trainer->sampler.policy;
    for (WaryNetwork *network = policy->of; network < policy->of + 2; network++) {
        for (int unit = 0; unit < UNITS; unit++) {
            for (int map = 0; map < MAPS; map++)
                network->map_to_unit[map][unit] = (float)(rng_fraction(rng) - 0.5);
            network->by_gate[GATE_ONE].unit_weight[unit] = unit % 2 ? 0.1f : -0.1f;
        }
        network->by_gate[GATE_ONE].map_weight[MAP_CHANCE] = 1;
        network->by_gate[GATE_ONE].map_weight[MAP_DAMAGE] = 4;
    }
    GatedWeights *searching = policy->of[0].by_gate;
    searching[GATE_AFLOAT].map_weight[MAP_LATTICE] = -2;
    searching[GATE_SHORTEST].map_weight[MAP_LONG_LATTICES] = -3;
    quantise_weights(policy, &trainer->sampler.features, &trainer->sampler.quantised);
    return trainer;
}

void trainer_tell(Trainer *trainer, const Rules *rules, const Weights *weights) {
    conditioning_update(&trainer->conditioning, rules, weights);
    trainer->sampler.features.prior = &trainer->conditioning.prior;
}

static int class_at(const Rules *rules, Placement ship) {
    return class_of_length(rules->length[placement_size(ship)]);
}

/* Sets the cells on which each kind of hit would fall. */
static void find_targets(const Referee *referee, Bitboard *targets) {
    const Rules *rules = referee->rules;
    for (int i = 0; i < rules->ship_count; i++) {
        Bitboard cells = rules->cells[referee->layout.ships[i]];
        bool damaged = bb_any(cells & ~referee->unhit);
        targets[damaged ? MORE_DAMAGE : class_at(rules, referee->layout.ships[i])] |=
            cells & referee->unhit;
    }
}

static float chance_of(const Sparsemax *draw, Bitboard cells) {
    float odds = 0;
    while (bb_any(cells))
        odds += draw->odds[bb_pop(&cells)];
    return odds / draw->total;
}

static void consult_critic(const Trainer *trainer, const Bitboard *targets, const float *chances,
                           Draws *move) {
    const float *gates = move->gates;
    move->stage = move->finishing | (bb_count(targets[1]) > 3) << 1;
    int shortest = -1;
    for (int class = CLASSES - 1; class >= 0; class--)
        if (bb_any(targets[class]))
            move->stage |= 4 << class, shortest = class;
    float near =
        shortest < 0 || move->finishing ? 0 : chances[shortest] / (chances[shortest] + 0.05f);
    const float inputs[CRITIC_INPUTS] = {1,
                                         gates[GATE_LATTICE],
                                         gates[GATE_LATTICE + 1],
                                         gates[GATE_LATTICE + 2],
                                         gates[GATE_LIVE],
                                         gates[GATE_TIDY],
                                         2 * near,
                                         gates[GATE_DAMAGE]};
    memcpy(move->inputs, inputs, sizeof inputs);
    for (int output = 0; output < CRITIC_OUTPUTS; output++)
        move->values[output] =
            floats_dot(trainer->critic[move->stage][output], inputs, CRITIC_INPUTS);
}

/* Draws as wary_sample does, and sets `odds` to the chances that this gives in all. */
static Cell sample(WarySampler *sampler, const Position *position, const float *scores,
                   Sparsemax *odds, Rng *rng) {
    Sparsemax now, rest;
    sparsemax_init(&now, scores, sampler->features.choices, sampler->features.lattices.lanes);
    Bitboard kept = wary_unchanged_cells(sampler, position);
    Cell drawn = bb_any(kept) ? sparsemax_draw(&sampler->search, rng) : NO_CELL;
    bool has_rest = drawn != NO_CELL && sparsemax_residual(&rest, &now, &sampler->search, kept);
    const Sparsemax *otherwise = has_rest ? &rest : &now;
    if (drawn == NO_CELL)
        *odds = now;
    else
        sparsemax_mix(odds, &sampler->search, kept, otherwise);
    if (drawn == NO_CELL || !bb_has(kept, drawn)) {
        drawn = sparsemax_draw(otherwise, rng);
        wary_remember(sampler, &now, position);
    }
    return drawn;
}

static Cell draw(Trainer *trainer, const Position *position, const Referee *referee, Draws *move,
                 Rng *rng) {
    const WaryFeatures *features = &trainer->sampler.features;
    FLOAT_ALIGNED float scores[BOARD_BITS];
    wary_score(&trainer->sampler, &move->gated, scores);
    Sparsemax odds;
    Cell fired = sample(&trainer->sampler, position, scores, &odds, rng);
    move->finishing = features->finishing, move->misses = 0;
    memcpy(move->gates, features->gates, sizeof move->gates);

    Bitboard targets[TO_COME] = {NO_CELLS};
    float chances[TO_COME], mean_value = 0;
    find_targets(referee, targets);
    for (int kind = 0; kind < TO_COME; kind++)
        chances[kind] = chance_of(&odds, targets[kind]);
    consult_critic(trainer, targets, chances, move);

    Cell cells[FLOAT_LANES];
    for (int lane = 0; lane < FLOAT_LANES; lane++) {
        cells[lane] = lane ? sparsemax_draw(&odds, rng) : fired;
        move->scores[lane] = scores[cells[lane]];
        move->found_value[lane] = 0;
        for (int kind = 0; kind < TO_COME && bb_has(referee->unhit, cells[lane]); kind++)
            move->found_value[lane] += bb_has(targets[kind], cells[lane]) ? move->values[kind] : 0;
    }
    for (int map = 0; map < MAPS; map++) {
        const float *v = features->maps[map];
        move->maps[map] = v ? (Floats){v[cells[0]], v[cells[1]], v[cells[2]], v[cells[3]],
                                       v[cells[4]], v[cells[5]], v[cells[6]], v[cells[7]]}
                            : (Floats){0};
    }
    for (int kind = 0; kind < TO_COME; kind++) {
        move->residuals[kind] = (float)bb_has(targets[kind], cells[0]) - chances[kind];
        mean_value += chances[kind] * move->values[kind];
    }
    move->luck = move->found_value[0] - mean_value;
    return fired;
}

/* Chooses as `wary` does, and adds a move if the policy had a choice. */
static Cell choose(Trainer *trainer, const Position *real, const Referee *referee, Rng *rng) {
    WarySampler *sampler = &trainer->sampler;
    Cell cell;
    const Position *position = wrecks_read(&sampler->wrecks, real, rng, &cell);
    if (!position)
        return cell;
    bool described = wary_features_update(&sampler->features, position);
    if (described && bb_count(sampler->features.choices) > 1)
        return draw(trainer, position, referee, &trainer->moves[trainer->move_count++], rng);
    sampler->searching = false;
    return rng_cell(rng, described ? sampler->features.choices : densest_cells(position));
}

float trainer_play(Trainer *trainer, const Rules *rules, const Layout *layout, Rng *rng) {
    Referee referee;
    referee_start(&referee, rules, layout);
    Position *position = &trainer->position;
    position_start(position, rules);
    wary_sampler_start_game(&trainer->sampler);
    trainer->move_count = 0;
    for (int wrecks = -1; !referee_all_sunk(&referee);) {
        if (trainer->conditioning.weights && wrecks != position->known.placed)
            condition_on(&trainer->conditioning, position);
        wrecks = position->known.placed;
        Cell cell = choose(trainer, position, &referee, rng);
        /* A shot that was no choice counts as part of the last that was. */
        trainer->moves[trainer->move_count - 1].misses += !bb_has(referee.unhit, cell);
        position_record(position, referee_answer(&referee, cell));
    }
    float shots = (float)position->shot_count;
    for (int move = 0; move < trainer->move_count; move++)
        shots -= trainer->moves[move].luck;
    return shots;
}

/* `deltas` says how much the score of each cell drawn should rise. */
static void reinforce(Trainer *trainer, const Draws *move, Floats deltas) {
    const WaryNetwork *network = &trainer->sampler.policy.of[move->finishing];
    Floats units[UNITS];
    GatedWeights delta = {{0}, {0}, {0}};
    for (int unit = 0; unit < UNITS; unit++)
        units[unit] = (Floats){0} + move->gated.unit_bias[unit];
    for (int map = 0; map < MAPS; map++) {
        delta.map_weight[map] = floats_total(deltas * move->maps[map]);
        for (int unit = 0; unit < UNITS; unit++)
            units[unit] += move->maps[map] * network->map_to_unit[map][unit];
    }
    for (int unit = 0; unit < UNITS; unit++) {
        Floats active = (Floats)((units[unit] > 0) & (Masks)deltas);
        delta.unit_weight[unit] = floats_total(active * units[unit]);
        units[unit] = active * move->gated.unit_weight[unit];
        delta.unit_bias[unit] = floats_total(units[unit]);
    }
    for (int map = 0; map < MAPS; map++)
        for (int unit = 0; unit < UNITS; unit++)
            trainer->unit_gradient[move->finishing][map][unit] += move->maps[map] * units[unit];
    for (int gate = 0; gate < GATES; gate++) {
        float *restrict gradient = (float *)&trainer->gradient.of[move->finishing].by_gate[gate];
        if (move->gates[gate] != 0)
            for (int i = 0; i < GATED_FLOATS; i++)
                gradient[i] += move->gates[gate] * ((const float *)&delta)[i];
    }
}

void trainer_backward(Trainer *trainer, float temperature) {
    const Floats drawn = {1}, others = 1 - drawn;
    float next_value = 0, td_error = 0;
    for (const Draws *move = trainer->moves + trainer->move_count; move-- != trainer->moves;) {
        float value = move->values[TO_COME];
        td_error = (float)move->misses + next_value - value - move->luck + LAMBDA * td_error;
        next_value = value;
        for (int output = 0; output < CRITIC_OUTPUTS; output++) {
            float step =
                CRITIC_RATE * td_error * (output == TO_COME ? 1 : 4 * move->residuals[output]);
            for (int input = 0; input < CRITIC_INPUTS; input++)
                trainer->critic[move->stage][output][input] += step * move->inputs[input];
        }
        /* What each draw would have found is known. What followed is known of the first alone. */
        Floats costs = move->found_value + temperature * move->scores;
        Floats deltas = floats_total(costs) / FLOAT_LANES - costs +
                        td_error * (others - (FLOAT_LANES - 1) * drawn);
        reinforce(trainer, move, deltas);
    }
}

void trainer_step(Trainer *trainer, float rate) {
    WaryPolicy *policy = &trainer->sampler.policy;
    for (int finishing = 0; finishing < 2; finishing++) {
        WaryNetwork *network = &policy->of[finishing], *gradient = &trainer->gradient.of[finishing];
        for (int map = 0; map < MAPS; map++)
            for (int unit = 0; unit < UNITS; unit++)
                gradient->map_to_unit[map][unit] =
                    floats_total(trainer->unit_gradient[finishing][map][unit]);
        soap_step(&trainer->of_units[finishing], (float *)network->map_to_unit,
                  (float *)gradient->map_to_unit, MAPS, UNITS, rate, DECAY);
        soap_step(&trainer->of_gates[finishing], (float *)network->by_gate,
                  (float *)gradient->by_gate, GATES, GATED_FLOATS, rate, DECAY);
    }
    memset(trainer->unit_gradient, 0, sizeof trainer->unit_gradient);
    quantise_weights(policy, &trainer->sampler.features, &trainer->sampler.quantised);
}
