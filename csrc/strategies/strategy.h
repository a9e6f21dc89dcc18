/* What a built-in strategy provides. To add one, write a file in this folder and name its Strategy
 * in registry.c: the command line, `battlesim list` and the contract tests then know it.
 *
 * A choice must follow from the position, the options and the game's random stream alone, on any
 * machine: use integers, or floats without library functions. */
#pragma once

#include "base/rng.h"
#include "game/position.h"
#include "learning/opponent_model.h"
#include "odds/aim.h"

enum { MAX_OPTIONS = 4 };

typedef struct {
    const char *name, *summary;
    bool whole;
    double lowest, highest, standard;
} Option;

typedef struct {
    const Position *position;
    const double *options; /* in the order of Strategy.options */
    Rng *rng;
    void *state;
} Turn;

/* A strategy that learns sees the board as it is, through no symmetry. It hides by `adaptive`. */
typedef struct {
    /* Every series will start as if it had met this placer before. */
    void (*expect)(void *state, const Placer *placer);
    void (*start_series)(void *state);
    /* `shown` is the opponent's layout, or NULL if that stays hidden. */
    void (*end_duel)(const Turn *turn, const Layout *shown);

    /* For people to look at: each cell's chance of a hit, or NULL if it cannot judge. */
    const float *(*belief)(const Turn *turn);
    Findings (*findings)(const void *state);
} Learning;

typedef struct {
    const char *name, *summary;
    int version; /* rises when any of its games changes, even through the code that it calls */
    int large_fleet_version;     /* takes its place for such fleets, if it is higher */
    Option options[MAX_OPTIONS]; /* ends at the first without a name */

    /* Returns an unshot cell. It may be skipped on some turns, when the player errs instead. */
    Cell (*choose)(const Turn *turn);

    /* Names several unshot cells at once. Without it, `choose` names them one by one, and is shown
     * those before as shot but not answered; so it must keep no pool. */
    void (*choose_salvo)(const Turn *turn, Salvo *salvo);

    /* How many choices to remember. Only for strategies whose choice follows from the position
     * and the options alone. */
    uint32_t memo_size;
    bool keeps_a_pool; /* for a large fleet, and so has no memo there */

    /* Only for strategies that keep state. `create` returns NULL when out of memory. */
    void *(*create)(const Rules *rules, const double *options);
    void (*start_game)(void *state);
    void (*destroy)(void *state);

    const Learning *learning; /* only for strategies that remember an opponent */
} Strategy;

/* Weakest first; ends with NULL. */
extern const Strategy *const STRATEGIES[];
