/** Cells and ships as people write them. None of this needs the engine to be loaded. */

import { unexpected } from "./error.js";
import type { Board, Cell, Ship } from "./types.js";

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** Such as "E5". Letters are columns, and A1 is the top left. */
export function cellName(board: Board, cell: Cell): string {
  if (!Number.isInteger(cell) || cell < 0 || cell >= board.width * board.height) {
    throw unexpected(`a cell of the ${board.width}x${board.height} board`, cell);
  }
  return `${LETTERS[cell % board.width]}${Math.floor(cell / board.width) + 1}`;
}

/** The cell with a name such as "E5". */
export function cellNamed(board: Board, name: string): Cell {
  const [, letter = "?", number] = /^([A-Z])(\d+)$/.exec(String(name).trim().toUpperCase()) ?? [];
  const column = LETTERS.indexOf(letter);
  const row = Number(number) - 1;
  if (column < 0 || column >= board.width || row < 0 || row >= board.height) {
    throw unexpected(`a cell from A1 to ${cellName(board, board.width * board.height - 1)}`, name);
  }
  return row * board.width + column;
}

/** From the bow to the stern. */
export function shipCells(board: Board, ship: Ship): Cell[] {
  const step = ship.down ? board.width : 1;
  return Array.from({ length: ship.length }, (_, part) => ship.bow + part * step);
}

/** Such as "D4-D5". */
export function shipName(board: Board, ship: Ship): string {
  const stern = shipCells(board, ship).at(-1) ?? ship.bow;
  return `${cellName(board, ship.bow)}-${cellName(board, stern)}`;
}
