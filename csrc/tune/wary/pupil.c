#include "tune/wary/pupil.h"

#include <math.h>

#include "base/memory.h"
#include "game/referee.h"
#include "odds/approximating/density.h"
#include "tune/adam.h"

#define CRITIC_RATE 0.0005f
#define DECAY 0.003f
/* How much of the next move's regret a move shares. Less trusts the critic more. */
#define TRACE 0.9f

Pupil *pupil_create(const Rules *rules, Rng *rng) {
    Pupil *pupil = allocate_zeros(sizeof *pupil);
    if (!pupil)
        return NULL;
    outlook_init(&pupil->outlook, rules);
    for (Judge *judge = pupil->judges.of; judge < pupil->judges.of + 2; judge++) {
        for (int unit = 0; unit < UNITS; unit++) {
            for (int map = 0; map < MAPS; map++)
                judge->map_to_unit[map][unit] = (float)(rng_fraction(rng) - 0.5);
            judge->gate_to_stance[GATE_ONE].unit_weight[unit] = unit % 2 ? 0.1f : -0.1f;
        }
        judge->gate_to_stance[GATE_ONE].map_weight[MAP_CHANCE] = 1;
        judge->gate_to_stance[GATE_ONE].map_weight[MAP_DAMAGE] = 4;
    }
    Stance *searching = pupil->judges.of[0].gate_to_stance;
    searching[GATE_AFLOAT].map_weight[MAP_DRAWN] = 4;
    searching[GATE_AFLOAT].map_weight[MAP_DRAWN + 2] = 2;
    searching[GATE_AFLOAT].map_weight[MAP_LATTICE] = -2;
    searching[GATE_SHORTEST].map_weight[MAP_LONG_LATTICES] = -3;
    return pupil;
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

static float chance_of(const Lottery *lottery, Bitboard cells) {
    float odds = 0;
    while (bb_any(cells))
        odds += lottery->odds[bb_pop(&cells)];
    return odds / lottery->total;
}

static void consult_critic(const Pupil *pupil, const Bitboard *targets, const float *chances,
                           Draws *move) {
    const float *gates = move->gates;
    move->stage = move->finishing | (bb_count(targets[1]) > 3) << 1;
    int shortest = -1;
    for (int class = CLASSES - 1; class >= 0; class--)
        if (bb_any(targets[class]))
            move->stage |= 4 << class, shortest = class;
    float near =
        shortest < 0 || move->finishing ? 0 : chances[shortest] / (chances[shortest] + 0.05f);
    const float traits[TRAITS] = {1,
                                  gates[GATE_LATTICE],
                                  gates[GATE_LATTICE + 1],
                                  gates[GATE_LATTICE + 2],
                                  gates[GATE_LIVE],
                                  gates[GATE_TIDY],
                                  2 * near,
                                  gates[GATE_DAMAGE]};
    memcpy(move->traits, traits, sizeof traits);
    for (int verdict = 0; verdict < VERDICTS; verdict++)
        move->verdicts[verdict] = floats_dot(pupil->critic[move->stage][verdict], traits, TRAITS);
}

static Cell draw(Pupil *pupil, const Referee *referee, Draws *move, Rng *rng) {
    const Outlook *outlook = &pupil->outlook;
    Lottery lottery;
    lottery_open(&lottery, &pupil->judges, outlook);
    move->finishing = outlook->finishing, move->stance = lottery.stance, move->misses = 0;
    memcpy(move->gates, outlook->gates, sizeof move->gates);

    Bitboard targets[TO_COME] = {NO_CELLS};
    float chances[TO_COME], usual_worth = 0;
    find_targets(referee, targets);
    for (int kind = 0; kind < TO_COME; kind++)
        chances[kind] = chance_of(&lottery, targets[kind]);
    consult_critic(pupil, targets, chances, move);

    Cell cells[FLOAT_LANES];
    for (int lane = 0; lane < FLOAT_LANES; lane++) {
        cells[lane] = lottery_draw(&lottery, rng);
        move->log_chances[lane] = logf(lottery.odds[cells[lane]] / lottery.total);
        move->worth[lane] = 0;
        for (int kind = 0; kind < TO_COME && bb_has(referee->unhit, cells[lane]); kind++)
            move->worth[lane] += bb_has(targets[kind], cells[lane]) ? move->verdicts[kind] : 0;
    }
    for (int map = 0; map < MAPS; map++) {
        const float *v = outlook->maps[map];
        move->maps[map] = v ? (Floats){v[cells[0]], v[cells[1]], v[cells[2]], v[cells[3]],
                                       v[cells[4]], v[cells[5]], v[cells[6]], v[cells[7]]}
                            : (Floats){0};
    }
    for (int kind = 0; kind < TO_COME; kind++) {
        move->surprises[kind] = (float)bb_has(targets[kind], cells[0]) - chances[kind];
        usual_worth += chances[kind] * move->verdicts[kind];
    }
    move->luck = move->worth[0] - usual_worth;
    return cells[0];
}

float pupil_play(Pupil *pupil, const Rules *rules, const Layout *layout, Rng *rng) {
    Referee referee;
    referee_start(&referee, rules, layout);
    Position position;
    position_start(&position, rules);
    outlook_start_game(&pupil->outlook, rules, rng);
    pupil->move_count = 0;
    float luck = 0;
    while (!referee_all_sunk(&referee)) {
        Cell cell;
        if (!outlook_update(&pupil->outlook, &position)) {
            cell = rng_cell(rng, densest_cells(&position));
        } else if (bb_count(pupil->outlook.choices) == 1) {
            cell = bb_first(pupil->outlook.choices);
        } else {
            Draws *move = &pupil->moves[pupil->move_count++];
            cell = draw(pupil, &referee, move, rng);
            luck += move->luck;
        }
        /* A shot that was no choice counts as part of the last that was. */
        pupil->moves[pupil->move_count - 1].misses += !bb_has(referee.unhit, cell);
        position_record(&position, referee_answer(&referee, cell));
    }
    return (float)position.shot_count - luck;
}

/* `wishes` says how much the score of each cell drawn should rise. */
static void reinforce(Pupil *pupil, const Draws *move, Floats wishes) {
    const Judge *judge = &pupil->judges.of[move->finishing];
    Floats units[UNITS];
    Stance wish = {{0}, {0}, {0}};
    for (int unit = 0; unit < UNITS; unit++)
        units[unit] = (Floats){0} + move->stance.unit_bias[unit];
    for (int map = 0; map < MAPS; map++) {
        wish.map_weight[map] = floats_total(wishes * move->maps[map]);
        for (int unit = 0; unit < UNITS; unit++)
            units[unit] += move->maps[map] * judge->map_to_unit[map][unit];
    }
    for (int unit = 0; unit < UNITS; unit++) {
        Floats active = (Floats)((units[unit] > 0) & (Masks)wishes);
        wish.unit_weight[unit] = floats_total(active * units[unit]);
        units[unit] = active * move->stance.unit_weight[unit];
        wish.unit_bias[unit] = floats_total(units[unit]);
    }
    for (int map = 0; map < MAPS; map++)
        for (int unit = 0; unit < UNITS; unit++)
            pupil->unit_gradient[move->finishing][map][unit] += move->maps[map] * units[unit];
    for (int gate = 0; gate < GATES; gate++) {
        float *restrict gradient =
            (float *)&pupil->gradient.of[move->finishing].gate_to_stance[gate];
        if (move->gates[gate] != 0)
            for (int i = 0; i < STANCE_FLOATS; i++)
                gradient[i] += move->gates[gate] * ((const float *)&wish)[i];
    }
}

void pupil_review(Pupil *pupil, float curiosity) {
    const Floats drawn = {1}, others = 1 - drawn;
    float next_value = 0, regret = 0;
    for (const Draws *move = pupil->moves + pupil->move_count; move-- != pupil->moves;) {
        float value = move->verdicts[TO_COME];
        regret = (float)move->misses + next_value - value - move->luck + TRACE * regret;
        next_value = value;
        for (int verdict = 0; verdict < VERDICTS; verdict++) {
            float step =
                CRITIC_RATE * regret * (verdict == TO_COME ? 1 : 4 * move->surprises[verdict]);
            for (int trait = 0; trait < TRAITS; trait++)
                pupil->critic[move->stage][verdict][trait] += step * move->traits[trait];
        }
        /* What each draw would have found is known. What followed is known of the first alone. */
        Floats costs = move->worth + curiosity * move->log_chances;
        Floats wishes = floats_total(costs) / FLOAT_LANES - costs +
                        regret * (others - (FLOAT_LANES - 1) * drawn);
        reinforce(pupil, move, wishes);
    }
}

void pupil_step(Pupil *pupil, float rate) {
    for (int finishing = 0; finishing < 2; finishing++)
        for (int map = 0; map < MAPS; map++)
            for (int unit = 0; unit < UNITS; unit++)
                pupil->gradient.of[finishing].map_to_unit[map][unit] =
                    floats_total(pupil->unit_gradient[finishing][map][unit]);
    memset(pupil->unit_gradient, 0, sizeof pupil->unit_gradient);
    adam_step((float *)&pupil->judges, (float *)&pupil->gradient, (float *)&pupil->mean,
              (float *)&pupil->square, JUDGES_WEIGHTS, ++pupil->steps, rate, DECAY);
}
