/* Approximates the chance that a damaged ship, one that has been hit, lies on each cell.
 *
 * Only the covers of the open hits that use the fewest ships are counted, as the others are many
 * and unlikely. A ship's weight is divided by its room: the weight of its free candidates. */
#pragma once

#include "game/position.h"
#include "odds/prior.h"

typedef struct {
    FLOAT_ALIGNED float chance[BOARD_BITS];
    float by_length[BOARD_BITS]; /* the same, with each ship weighted by a fifth of its length */
    float sinks[BOARD_BITS];     /* the chance that a shot there is the ship's last */
    float highest;
    float ships[MAX_SIZES]; /* how many of each size lie on the open hits */
    float room[MAX_SIZES];  /* the weight of each size's free candidates, and a little more */
    float weight;           /* of the covers, with each ship's weight taken over its room */
    bool has_hits;          /* otherwise all the cells have zeros */
} Damage;

/* The hits on ships that are not announced as sunk. */
int hits_afloat(const Position *position);

/* `damage` must start as zeros, and `prior` may be NULL. False if the open hits have no cover, or
 * too many to list. */
bool damage_find(Damage *damage, const Position *position, const Prior *prior);
