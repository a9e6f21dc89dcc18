/** The structures of battlesim.h, as the lists of 32-bit numbers that they are in memory. */

import { unexpected } from "./error.js";
import type { Layout, Mark, Odds, PositionInfo, Ship, Shot } from "./types.js";

export const MAX_CELLS = 256;
export const MAX_SHIPS = 20;

const ANSWERS = ["miss", "hit", "sunk"] as const;
const MARKS: readonly Mark[] = [...ANSWERS, "unshot", "water"];

/** WebAssembly would turn NaN into 0 and 1.5 into 1, so numbers are checked on the way in. */
export function whole(value: unknown, what: string): number {
  if (typeof value !== "number" || (value | 0) !== value) {
    throw unexpected(`${what}, as a whole number`, value);
  }
  return value;
}

export function unsigned64(value: unknown, what: string): bigint {
  const wide = Number.isSafeInteger(value) ? BigInt(value as number) : value;
  if (typeof wide !== "bigint" || BigInt.asUintN(64, wide) !== wide) {
    throw unexpected(`${what} from 0 to 2^53 - 1, or as a bigint to 2^64 - 1`, value);
  }
  return wide;
}

export function text(value: unknown, what: string): string {
  if (typeof value !== "string" || value.includes("\0")) {
    throw unexpected(`${what}, as text`, value);
  }
  return value;
}

function shipFields(ship: Ship): number[] {
  return [whole(ship?.bow, "a ship's bow"), whole(ship.length, "its length"), ship.down ? 1 : 0];
}

export function layoutFields(layout: Layout): number[] {
  if (!Array.isArray(layout) || layout.length > MAX_SHIPS) {
    throw unexpected(`a layout, as a list of at most ${MAX_SHIPS} ships`, layout);
  }
  return [layout.length, ...Array.from(layout, shipFields).flat()];
}

export function shotFields(shot: Shot): number[] {
  const answer = ANSWERS.indexOf(shot?.answer);
  if (answer < 0) throw unexpected("a shot whose answer is miss, hit or sunk", shot?.answer);
  const ship = shot.ship ? shipFields(shot.ship) : [0, 0, 0];
  return [whole(shot.cell, "a cell"), answer, whole(shot.length ?? 0, "a length"), ...ship];
}

/** Reads a structure from the engine's memory, one field after another. */
export class Reader {
  readonly #memory: DataView;
  #address: number;

  constructor(memory: ArrayBufferLike, address: number) {
    this.#memory = new DataView(memory);
    this.#address = address;
  }

  int(): number {
    this.#address += 4;
    return this.#memory.getInt32(this.#address - 4, true);
  }

  double(): number {
    this.#address += 8;
    return this.#memory.getFloat64(this.#address - 8, true);
  }

  /** The text that starts here. */
  text(): string {
    const bytes = new Uint8Array(this.#memory.buffer, this.#address);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** The text that the next field points to. */
  pointedText(): string | undefined {
    const address = this.int() >>> 0;
    return address ? new Reader(this.#memory.buffer, address).text() : undefined;
  }

  /** The first `count` items of an array that has room for `capacity`. */
  list<Item>(count: number, capacity: number, read: () => Item): Item[] {
    return Array.from({ length: capacity }, read).slice(0, count);
  }

  ints(count: number, capacity = count): number[] {
    return this.list(count, capacity, () => this.int());
  }

  ship(): Ship {
    return { bow: this.int(), length: this.int(), down: this.int() === 1 };
  }

  layout(): Layout {
    return this.list(this.int(), MAX_SHIPS, () => this.ship());
  }

  shot(): Shot {
    const cell = this.int();
    const answer = ANSWERS[this.int()] as Shot["answer"];
    const length = this.int();
    const ship = this.ship();
    return { cell, answer, ...(length > 0 && { length }), ...(ship.length > 0 && { ship }) };
  }

  shots(count: number): Shot[] {
    return this.list(count, count, () => this.shot());
  }

  odds(cells: number): Odds {
    const chances = this.list(cells, MAX_CELLS, () => this.double());
    return { chances, layouts: this.double(), exact: this.int() === 1 };
  }

  positionInfo(cells: number): PositionInfo {
    return {
      finished: this.int() === 1,
      afloat: this.ints(this.int(), MAX_SHIPS),
      sunk: this.layout(),
      marks: this.list(cells, MAX_CELLS, () => MARKS[this.int()] as Mark),
      shots: this.shots(this.int()),
    };
  }
}
