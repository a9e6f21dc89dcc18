#include "tune/expert/tuner.h"

#include <math.h>

#include "base/memory.h"
#include "game/referee.h"
#include "odds/density.h"

#define CRITIC_RATE 0.002f
/* How much of the next move's regret a move shares. Less trusts the critic more, and measured
 * worse: the critic cannot see all that a shot does to a lattice. */
#define TRACE 0.97f
#define SOFTMAX_SCALE 2.0f

enum { SAMPLES = 128, BATCH_GAMES = 128, WARM_UP_GAMES = 20000 };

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

static void add_answer(const Rules *rules, Shot shot, float amount, float *answers) {
    answers[CLASSES] += shot.answer != MISS ? amount : 0;
    answers[class_of_length(rules->length[shot.size])] += shot.answer == SUNK ? amount : 0;
}

/* For a hit, and for a sinking of each class: whether it happened, less its chance.
 *
 * The chance must be unbiased, or the policy learns to seek the shots that it overrates. So where
 * the survey only estimates it, it comes from a sample of layouts. */
static void find_surprises(Tuner *tuner, const Position *position, Shot shot, Rng *rng,
                           float *surprises) {
    const Rules *rules = position->rules;
    add_answer(rules, shot, 1, surprises);
    if (tuner->surveyor.chances.exact) {
        surprises[CLASSES] -= tuner->surveyor.cell.hit[shot.cell];
        for (int class = 0; class < CLASSES; class++)
            surprises[class] -= tuner->surveyor.cell.sinks[class][shot.cell];
        return;
    }
    sampler_update(tuner->sampler, position, rng);
    const Pool *pool = &tuner->sampler->pool;
    for (int i = 0; i < pool->size; i++) {
        Bitboard unhit = pool->cells[i] & position->unshot;
        add_answer(rules, answer_shot(rules, pool_ships(pool, i), unhit, shot.cell),
                   -1 / (float)pool->size, surprises);
    }
}

static Shot play_move(Tuner *tuner, const Position *played, Referee *referee, Move *move,
                      Rng *rng) {
    const Survey *survey = &tuner->survey;
    const float *position = survey->position;
    learner_forward(&tuner->policy, position, position, survey->features[0], survey->count,
                    &move->policy);
    learner_forward(&tuner->critic, position, position, position, 1, &move->critic);
    move->chosen = draw_cell(move, tuner->sharpness, rng);
    Shot shot = referee_answer(referee, survey->cells[move->chosen]);
    move->misses = shot.answer == MISS;
    float surprises[WIDTH] = {0};
    find_surprises(tuner, played, shot, rng, surprises);
    learner_forward(&tuner->luck, position, surprises, survey->features[move->chosen], 1,
                    &move->luck);
    return shot;
}

/* Returns the moves that were choices: sure hits teach nothing. */
static int play(Tuner *tuner, uint64_t game) {
    const Rules *rules = tuner->placer.rules;
    Rng rng = rng_for(TUNING_SEED, STREAM_STRATEGY, game);
    Layout layout = placer_deal(&tuner->placer, TUNING_SEED, game);
    Referee referee;
    referee_start(&referee, rules, &layout);
    Position position;
    position_start(&position, rules);
    sampler_reset(tuner->sampler);
    int moves = 0;
    while (!referee_all_sunk(&referee)) {
        if (!survey_position(&tuner->surveyor, &position, &tuner->survey)) {
            /* Too many covers to list. It is very rare, and counts as one move with the last. */
            Shot shot = referee_answer(&referee, bb_first(densest_cells(&position)));
            tuner->moves[moves - 1].misses += shot.answer == MISS;
            position_record(&position, shot);
            continue;
        }
        position_record(&position,
                        tuner->survey.sure_hit
                            ? referee_answer(&referee, tuner->survey.cells[0])
                            : play_move(tuner, &position, &referee, &tuner->moves[moves++], &rng));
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

static void learn(Tuner *tuner, int moves, float curiosity) {
    float next_value = 0, regret = 0;
    for (const Move *move = tuner->moves + moves; move-- != tuner->moves;) {
        float value = move->critic.scores[0], luck = move->luck.scores[0];
        float unexplained = (float)move->misses + next_value - value - luck;
        regret = unexplained + TRACE * regret;
        learner_backward(&tuner->luck, &move->luck, &unexplained);
        learner_backward(&tuner->critic, &move->critic, &regret);
        if (move->policy.count > 1)
            reinforce(&tuner->policy, move, regret, curiosity);
        next_value = value;
    }
}

static int play_and_count(Tuner *tuner, uint64_t game) {
    int moves = play(tuner, game);
    average_add(&tuner->misses, fair_misses(tuner->moves, moves));
    return moves;
}

Tuner *tuner_create(const Rules *rules) {
    Tuner *tuner = allocate_zeros(sizeof *tuner);
    if (!tuner || !surveyor_init(&tuner->surveyor, rules) ||
        !(tuner->sampler = sampler_create(rules, SAMPLES)) ||
        !(tuner->placer.uniform = uniform_create(rules)))
        return NULL;
    tuner->placer.rules = rules;
    Rng rng = rng_for(TUNING_SEED, STREAM_STRATEGY, UINT64_MAX);
    learner_init(&tuner->policy, &rng);
    learner_init(&tuner->critic, &rng);
    learner_init(&tuner->luck, &rng);
    Matrix *liking = &tuner->policy.network.gate_to_cell_weight;
    liking->rows[POSITION_ONE][CELL_LIKELIEST] = 2;
    liking->rows[POSITION_ONE][CELL_URGENT] = 1.5f;
    liking->rows[POSITION_A_HIT][CELL_URGENT] = -1.5f;
    return tuner;
}

void tuner_train(Tuner *tuner, Course course, uint64_t from, uint64_t to, uint64_t offset) {
    tuner->sharpness = SOFTMAX_SCALE;
    for (uint64_t game = from + 1; game <= to; game++) {
        float left = 1 - (float)game / (float)course.games;
        learn(tuner, play_and_count(tuner, offset + game), course.curiosity * (0.2f + 0.8f * left));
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
