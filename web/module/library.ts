/** Calls the C library in its WebAssembly build. */

import { BattlesimError, ERROR_CODES } from "./error.js";
import { Reader } from "./structs.js";

/** Each stands for a pointer to which the call writes: any result, and a second that is a number. */
export const RESULT = Symbol("result");
export const NUMBER = Symbol("number");

/** A text or a list of fields is copied to the engine's memory, and passed as a pointer. */
type Argument = number | bigint | string | readonly number[] | typeof RESULT | typeof NUMBER;
type Exported = (...values: (number | bigint)[]) => number;

// The scratch block has a slot for each argument, and then the result. A slot holds any structure,
// and more text than the library accepts, so that it is the library that refuses a long one.
const SLOT_BYTES = 512;
const MOST_ARGUMENTS = 6;
const RESULT_BYTES = 16384;

export class Library {
  readonly #exports: WebAssembly.Exports;
  readonly #scratch: number;
  readonly #result: number;
  readonly #number: number;

  constructor(instance: WebAssembly.Instance) {
    this.#exports = instance.exports;
    (this.#exports._initialize as Exported)();
    const slots = (MOST_ARGUMENTS + 1) * SLOT_BYTES;
    this.#scratch = (this.#exports.malloc as Exported)(slots + RESULT_BYTES);
    this.#result = this.#scratch + slots;
    this.#number = this.#result - SLOT_BYTES;
  }

  /** The memory may grow in any call, which detaches the last buffer. */
  get #memory(): ArrayBuffer {
    return (this.#exports.memory as WebAssembly.Memory).buffer;
  }

  /** What the last call wrote to NUMBER. */
  get number(): number {
    return new Reader(this.#memory, this.#number).int();
  }

  #pass(value: Argument, index: number): number | bigint {
    const slot = this.#scratch + index * SLOT_BYTES;
    if (value === RESULT) return this.#result;
    if (value === NUMBER) return this.#number;
    if (typeof value === "number" || typeof value === "bigint") return value;
    const bytes = new Uint8Array(this.#memory, slot, SLOT_BYTES).fill(0);
    if (typeof value === "string") new TextEncoder().encodeInto(value, bytes.subarray(0, -1));
    else new Int32Array(this.#memory, slot).set(value);
    return slot;
  }

  /** Calls `battlesim_NAME`, and returns whatever that does. */
  invoke(name: string, ...values: Argument[]): number {
    const passed = values.map((value, index) => this.#pass(value, index));
    return (this.#exports[`battlesim_${name}`] as Exported)(...passed);
  }

  /** For a function that returns a text, or NULL. */
  text(name: string, ...values: Argument[]): string | undefined {
    const address = this.invoke(name, ...values) >>> 0;
    return address ? new Reader(this.#memory, address).text() : undefined;
  }

  /** For a function that returns a status. It gives what was written to RESULT, or throws. */
  call(name: string, ...values: Argument[]): Reader {
    const code = ERROR_CODES[this.invoke(name, ...values) - 1];
    if (code) throw new BattlesimError(code, this.text("error") ?? code);
    return new Reader(this.#memory, this.#result);
  }
}
