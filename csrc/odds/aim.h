/* Chooses the cells of a salvo as a set, from each candidate's chance of holding a ship.
 *
 * A cell is worth the chances of the candidates through it. Once it is taken, those count for
 * little at their other cells, so the next cell is where the salvo would otherwise miss. */
#pragma once

#include "game/position.h"
#include "game/referee.h"

typedef struct {
    int count;    /* no more than the cells unshot */
    bool disarms; /* each ship that sinks costs its owner a shot */
    Cell cells[BOARD_BITS];
} Salvo;

/* For a game that is only imagined: it fires up to the shot that sinks the fleet. */
ALWAYS_INLINE void salvo_simulate(const Salvo *salvo, Referee *referee, Position *position) {
    for (int i = 0; i < salvo->count && !referee_all_sunk(referee); i++)
        position_record(position, referee_answer(referee, salvo->cells[i]));
}

typedef struct {
    float finishing; /* the worth of a candidate on a hit, against that of a free one */
    float kept_on_hit, kept_free; /* the share of its worth that each keeps, when it is caught */
    bool short_first;             /* short ships are worth more, as they are found last */
} AimWeights;

/* For a strategy that only means to hit. */
extern const AimWeights WEIGHTS_TO_HIT;

/* For one that means to win. It searches first and finishes ships later, with the shots that the
 * last turns would have to spare; but not while a damaged ship is still firing back. */
const AimWeights *weights_to_win(const Rules *rules, const Salvo *salvo);

typedef struct {
    const Position *position;
    const AimWeights *weights;
    Bitboard untaken, live;
    float *scores;                                      /* by placement */
    float finishing[BOARD_BITS], searching[BOARD_BITS]; /* their sums through each cell */
    float bias[BOARD_BITS];                             /* a factor of `searching`; 1 at first */
} Aim;

/* `chances` is indexed by placement, and becomes the worths. */
void aim_start(Aim *aim, const Position *position, float *chances, const AimWeights *weights);

/* The first of the untaken cells that are worth most. Known water comes last. */
Cell aim_best(const Aim *aim);
void aim_take(Aim *aim, Cell cell);

/* Takes the best cell until the salvo is full. */
void aim_fill(Aim *aim, Salvo *salvo);

/* All of these steps in one. */
void aim_salvo(const Position *position, float *chances, const AimWeights *weights, Salvo *salvo);

/* The same, by chances_by_density, and with the likely wrecks taken for sunk. */
void aim_by_density(const Position *position, const AimWeights *weights, Salvo *salvo);

/* The same by chances_by_hit_groups, where that can be had, and with the shrewd taste. */
void aim_to_win(const Position *position, Salvo *salvo);
