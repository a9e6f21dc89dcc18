/* Chooses the cells of a salvo by greedy maximum coverage, from each candidate's chance of holding
 * a ship.
 *
 * A cell's score is the sum of the scores of the candidates through it. Once it is taken, those
 * count for little at their other cells, so the next cell is where the salvo would otherwise
 * miss. */
#pragma once

#include "game/position.h"
#include "game/referee.h"

typedef struct {
    int count;    /* no more than the cells unshot */
    bool disarms; /* each ship that sinks costs its owner a shot */
    Cell cells[BOARD_BITS];
} Salvo;

/* Fires the salvo in a simulated game, up to the shot that sinks the fleet. */
ALWAYS_INLINE void salvo_simulate(const Salvo *salvo, Referee *referee, Position *position) {
    for (int i = 0; i < salvo->count && !referee_all_sunk(referee); i++)
        position_record(position, referee_answer(referee, salvo->cells[i]));
}

typedef struct {
    float finishing;              /* the weight of a candidate on a hit; a free one has 1 */
    float kept_on_hit, kept_free; /* the share of its score left once a cell of it is taken */
    bool short_first;             /* short ships weigh more, as they are found last */
} AimWeights;

/* For a strategy that maximises its hits. */
extern const AimWeights WEIGHTS_TO_HIT;

/* For a strategy that minimises its turns. It searches first and finishes ships later, with the
 * shots that the last turns would have to spare, unless a damaged ship is still firing back. */
const AimWeights *weights_to_win(const Rules *rules, const Salvo *salvo);

typedef struct {
    const Position *position;
    const AimWeights *weights;
    Bitboard untaken, live;
    float *scores;                                      /* by placement */
    float finishing[BOARD_BITS], searching[BOARD_BITS]; /* their sums through each cell */
    float bias[BOARD_BITS];                             /* a factor of `searching`; 1 at first */
} Aim;

/* `chances` is indexed by placement, and is overwritten with the scores. */
void aim_start(Aim *aim, const Position *position, float *chances, const AimWeights *weights);

/* Returns the first untaken cell with the highest score. Known water comes last. */
Cell aim_best(const Aim *aim);
void aim_take(Aim *aim, Cell cell);

/* Takes the best cell until the salvo is full. */
void aim_fill(Aim *aim, Salvo *salvo);

/* All of these steps in one. */
void aim_salvo(const Position *position, float *chances, const AimWeights *weights, Salvo *salvo);

/* aim_salvo with chances_by_density, after presume_sinkings. */
void aim_by_density(const Position *position, const AimWeights *weights, Salvo *salvo);

/* aim_salvo with weights_to_win and chances_by_hit_groups, or by density if that fails. */
void aim_to_win(const Position *position, Salvo *salvo);
