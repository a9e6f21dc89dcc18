import { Handle } from "./handle.js";
import { type Library, RESULT } from "./library.js";
import type { Rules } from "./rules.js";
import { layoutFields, whole } from "./structs.js";
import type { Cell, Layout, Shot, Turn } from "./types.js";

/** Holds the layouts, answers shots and applies the firing rule. Get one from `rules.referee()`. */
export class Referee extends Handle {
  /** @internal */
  constructor(library: Library, rules: Rules, target0: Layout, target1?: Layout) {
    const targets = [layoutFields(target0), target1 ? layoutFields(target1) : 0];
    super(library, "referee", library.call("referee_new", rules.address, ...targets, RESULT).int());
  }

  get turn(): Turn {
    const turn = this.library.call("referee_turn", this.address, RESULT);
    return {
      seat: turn.int() as 0 | 1,
      number: turn.int(),
      due: turn.int(),
      won: turn.int() === 1,
    };
  }

  /** Fires one shot for the seat whose turn it is. */
  fire(cell: Cell): Shot {
    return this.library.call("referee_fire", this.address, whole(cell, "a cell"), RESULT).shot();
  }
}
