import { BattlesimError } from "./error.js";
import type { Library } from "./library.js";

const forgotten = new FinalizationRegistry<() => void>((release) => release());

/** An object that lives in the engine's memory. */
export abstract class Handle {
  /** @internal */
  protected readonly library: Library;
  readonly #kind: string;
  #address: number;

  /** @internal */
  constructor(library: Library, kind: string, address: number) {
    this.library = library;
    this.#kind = kind;
    this.#address = address;
    forgotten.register(this, releaser(library, kind, address), this);
  }

  /** @internal */
  get address(): number {
    if (!this.#address) throw new BattlesimError("out_of_order", `the ${this.#kind} was freed`);
    return this.#address;
  }

  /**
   * Gives its memory back now. The garbage collector would do so in time, but not within a loop
   * that never yields, and a player may hold several megabytes.
   */
  free(): void {
    forgotten.unregister(this);
    this.library.invoke(`${this.#kind}_free`, this.#address);
    this.#address = 0;
  }
}

/** It is made outside the class, so that it cannot keep the handle alive. */
function releaser(library: Library, kind: string, address: number): () => void {
  return () => library.invoke(`${kind}_free`, address);
}
