/* Converts between the public structures and the engine's. The engine trusts what it is given, so
 * all that comes in is checked here. */
#pragma once

#include "game/layout.h"
#include "game/shot.h"
#include "library/battlesim.h"

battlesim_status check_cell(const Rules *rules, int cell);

/* The same, for a cell that must also be among `unshot`. */
battlesim_status check_unshot(const Rules *rules, Bitboard unshot, int cell);

/* Whether the rules ever give such an answer. It may leave out its length and its ship. */
battlesim_status check_shot(const Rules *rules, const battlesim_shot *shot);

/* Takes some of the fleet, in the order given. `obstacle` is as for battlesim_rules_check. */
battlesim_status take_ships(const Rules *rules, const battlesim_layout *given, Layout *layout,
                            int *obstacle);

/* Takes the whole fleet. */
battlesim_status take_layout(const Rules *rules, const battlesim_layout *given, Layout *layout);

/* The rest take only what has passed the checks above. */

Placement placement_of(const Rules *rules, battlesim_ship ship);
battlesim_layout public_layout(const Rules *rules, const Placement *ships, int count);
battlesim_shot public_shot(const Rules *rules, Shot shot);

/* As people write them: "D5", "D4-D5" and "D5 sunk D4-D5". */
typedef struct {
    char text[BATTLESIM_TEXT_SIZE];
} Name;
Name cell_name(const Rules *rules, Cell cell);
Name ship_name(const Rules *rules, Placement ship);
Name shot_name(const Rules *rules, const battlesim_shot *shot);
