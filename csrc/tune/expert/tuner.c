#include "tune/expert/tuner.h"

#include <math.h>

#include "base/memory.h"
#include "odds/approximating/density.h"
#include "odds/sampling/cbmc.h"
#include "tune/expert/surprises.h"

#define CRITIC_RATE 0.002f
#define SOFTMAX_SCALE 2.0f

enum { SAMPLES = 128, BATCH_GAMES = 128, WARM_UP_GAMES = 20000, MIXING_MOVES = 200 };

static int draw_cell(Move *move, float sharpness, Rng *rng) {
    const Pass *pass = &move->policy;
    float best = pass->scores[0], sum = 0;
    for (int i = 1; i < pass->count; i++)
        best = larger(best, pass->scores[i]);
    for (int i = 0; i < pass->count; i++)
        sum += move->chances[i] = expf(larger(sharpness * (pass->scores[i] - best), -30));
    for (int i = 0; i < pass->count; i++)
        move->chances[i] /= sum;
    int chosen = 0;
    for (double left = rng_fraction(rng); chosen < pass->count - 1; chosen++)
        if ((left -= move->chances[chosen]) < 0)
            break;
    return chosen;
}

static Shot play_move(Tuner *tuner, Ground *ground, const Position *played, Referee *referee,
                      Move *move, Rng *rng) {
    const Survey *survey = &tuner->survey;
    const float *position = survey->position;
    learner_forward(&tuner->policy, position, position, survey->features[0], survey->count,
                    &move->policy);
    learner_forward(&tuner->critic, position, position, position, 1, &move->critic);
    move->chosen = draw_cell(move, tuner->sharpness, rng);
    Shot shot = referee_answer(referee, survey->cells[move->chosen]);
    move->misses = shot.answer == MISS;
    float surprises[WIDTH] = {0};
    if (ground->surveyor.chances.exact)
        surprises_by_count(&ground->surveyor, played->rules, shot, surprises);
    else if (is_large_fleet(played->rules))
        surprises_by_room(played, &referee->layout, shot.cell, surprises);
    else
        surprises_by_sample(ground->sampler, played, shot, rng, surprises);
    learner_forward(&tuner->luck, position, surprises, survey->features[move->chosen], 1,
                    &move->luck);
    return shot;
}

/* A large fleet takes as long to deal as to sink, so its last layout is stirred instead. */
static Layout next_layout(Ground *ground, const Position *empty, uint64_t game) {
    if (!is_large_fleet(empty->rules))
        return placer_deal(&ground->placer, TUNING_SEED, game);
    Rng rng = rng_for(TUNING_SEED, STREAM_LAYOUT, game);
    Cbmc chain;
    cbmc_start(&chain, empty, ground->layout.ships);
    cbmc_run(&chain, MIXING_MOVES, 1, &rng);
    cbmc_layout(&chain, ground->layout.ships);
    return ground->layout;
}

/* Returns the moves that were choices: sure hits teach nothing. */
static int play(Tuner *tuner, uint64_t game) {
    Ground *ground = &tuner->grounds[game % (uint64_t)tuner->ground_count];
    const Rules *rules = ground->placer.rules;
    Rng rng = rng_for(TUNING_SEED, STREAM_STRATEGY, game);
    Position position;
    position_start(&position, rules);
    Layout layout = next_layout(ground, &position, game);
    Referee referee;
    referee_start(&referee, rules, &layout);
    sampler_reset(ground->sampler);
    int moves = 0;
    while (!referee_all_sunk(&referee)) {
        if (!survey_position(&ground->surveyor, &position, &tuner->survey)) {
            /* Too many covers to list. It is very rare, and counts as one move with the last. */
            Shot shot = referee_answer(&referee, bb_first(densest_cells(&position)));
            tuner->moves[moves - 1].misses += shot.answer == MISS;
            position_record(&position, shot);
        } else if (tuner->survey.sure_hit) {
            position_record(&position, referee_answer(&referee, tuner->survey.cells[0]));
        } else {
            Move *move = &tuner->moves[moves++];
            position_record(&position, play_move(tuner, ground, &position, &referee, move, &rng));
        }
    }
    return moves;
}

/* `curiosity` rewards a spread of shots, so that a choice is not settled before it is tried. */
static void reinforce(Learner *policy, const Move *move, float regret, float curiosity) {
    const Pass *pass = &move->policy;
    float usual_score = 0, wishes[BOARD_BITS];
    for (int i = 0; i < pass->count; i++)
        usual_score += move->chances[i] * pass->scores[i];
    for (int i = 0; i < pass->count; i++) {
        float surprise = (float)(i == move->chosen) - move->chances[i];
        float spread = move->chances[i] * SOFTMAX_SCALE * (usual_score - pass->scores[i]);
        wishes[i] = fabsf(surprise) < 1e-3f ? 0 : curiosity * spread - regret * surprise;
    }
    learner_backward(policy, pass, wishes);
}

/* A game's misses less its luck: the same mean as its misses, with far less noise. */
static float fair_misses(const Move *moves, int count) {
    float misses = 0;
    for (int i = 0; i < count; i++)
        misses += (float)moves[i].misses - moves[i].luck.scores[0];
    return misses;
}

static void learn(Tuner *tuner, int moves, float curiosity, float trace) {
    float next_value = 0, regret = 0;
    for (const Move *move = tuner->moves + moves; move-- != tuner->moves;) {
        float value = move->critic.scores[0], luck = move->luck.scores[0];
        float unexplained = (float)move->misses + next_value - value - luck;
        regret = unexplained + trace * regret;
        learner_backward(&tuner->luck, &move->luck, &unexplained);
        learner_backward(&tuner->critic, &move->critic, &regret);
        if (move->policy.count > 1)
            reinforce(&tuner->policy, move, regret, curiosity);
        next_value = value;
    }
}

static int play_and_count(Tuner *tuner, uint64_t game) {
    int moves = play(tuner, game);
    average_add(&tuner->grounds[game % (uint64_t)tuner->ground_count].misses,
                fair_misses(tuner->moves, moves));
    return moves;
}

static bool ground_init(Ground *ground, const Rules *rules) {
    if (!rules || !surveyor_init(&ground->surveyor, rules) ||
        !(ground->sampler = sampler_create(rules, SAMPLES)) ||
        !(ground->placer.uniform = uniform_create(rules)))
        return false;
    ground->placer.rules = rules;
    ground->layout = placer_deal(&ground->placer, TUNING_SEED, 0);
    return true;
}

Tuner *tuner_create(Rules *const *seas, int count) {
    Tuner *tuner = allocate_zeros(sizeof *tuner);
    if (!tuner)
        return NULL;
    for (; tuner->ground_count < count; tuner->ground_count++)
        if (!ground_init(&tuner->grounds[tuner->ground_count], seas[tuner->ground_count]))
            return NULL;
    Rng rng = rng_for(TUNING_SEED, STREAM_STRATEGY, UINT64_MAX);
    learner_init(&tuner->policy, &rng);
    learner_init(&tuner->critic, &rng);
    learner_init(&tuner->luck, &rng);
    Matrix *liking = &tuner->policy.network.gate_to_cell_weight;
    liking->rows[POSITION_ONE][CELL_LIKELIEST] = 2;
    liking->rows[POSITION_ONE][CELL_URGENT] = 1.5f;
    liking->rows[POSITION_A_HIT][CELL_URGENT] = -1.5f;
    if (rings_matter(seas[0])) {
        liking->rows[POSITION_ONE][CELL_LIKELIEST] = 4;
        liking->rows[POSITION_ONE][CELL_URGENT] = liking->rows[POSITION_A_HIT][CELL_URGENT] = 0;
        liking->rows[POSITION_SINGLES][CELL_HIT_OR_RING] = 2;
    }
    return tuner;
}

void tuner_train(Tuner *tuner, Course course, uint64_t from, uint64_t to, uint64_t offset) {
    tuner->sharpness = SOFTMAX_SCALE;
    for (uint64_t game = from + 1; game <= to; game++) {
        float left = 1 - (float)game / (float)course.games;
        learn(tuner, play_and_count(tuner, offset + game), course.curiosity * (0.2f + 0.8f * left),
              course.trace);
        if (game % BATCH_GAMES == 0) {
            learner_step(&tuner->critic, CRITIC_RATE * (0.1f + left));
            learner_step(&tuner->luck, CRITIC_RATE * (0.1f + left));
            /* The policy waits for a critic worth listening to. */
            learner_step(&tuner->policy,
                         course.rate * left * smaller((float)game / WARM_UP_GAMES, 1));
        }
    }
}

void tuner_test(Tuner *tuner, uint64_t first, uint64_t games) {
    tuner->sharpness = 1e9f;
    for (uint64_t game = first; game < first + games; game++)
        play_and_count(tuner, game);
}
