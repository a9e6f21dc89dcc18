/**
 * Battleship players, a referee, and the odds in a position, for browsers and Node. The same rules,
 * spec, seed and answers give the same shots as the C library and the battlesim command.
 */

export { type Engine, load } from "./engine.js";
export { BattlesimError, type ErrorCode } from "./error.js";
export { cellName, cellNamed, shipCells, shipName } from "./notation.js";
export type { Player } from "./player.js";
export type { Position } from "./position.js";
export type { Referee } from "./referee.js";
export type { Rules } from "./rules.js";
export type * from "./types.js";
