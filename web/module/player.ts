import { unexpected } from "./error.js";
import { Handle } from "./handle.js";
import { type Library, RESULT } from "./library.js";
import { Position } from "./position.js";
import type { Rules } from "./rules.js";
import { layoutFields, shotFields, text, unsigned64, whole } from "./structs.js";
import type { Cell, Findings, Layout, Odds, Shot } from "./types.js";

/** A built-in strategy at the board. Get one from `rules.player()`. */
export class Player extends Handle {
  readonly rules: Rules;

  /** @internal */
  constructor(library: Library, rules: Rules, spec: string, seed: number | bigint) {
    const values = [rules.address, text(spec, "a spec"), unsigned64(seed, "a seed")];
    super(library, "player", library.call("player_new", ...values, RESULT).int());
    this.rules = rules;
  }

  /**
   * Starts a game, and drops any that is under way. Each number gives another layout and other
   * shots. With a position of the same rules, the game starts from there.
   */
  start(game: number | bigint, from?: Position): void {
    if (from && !(from instanceof Position && from.rules === this.rules)) {
      throw unexpected("a position that was made from the player's rules", from);
    }
    const number = unsigned64(game, "a game's number");
    this.library.call("player_start", this.address, number, from ? from.address : 0);
  }

  /** Where it hides its fleet in this game, longest ship first. */
  place(): Layout {
    return this.library.call("player_place", this.address, RESULT).layout();
  }

  shoot(): Cell {
    return this.library.call("player_shoot", this.address, 1, RESULT).int();
  }

  shootSalvo(count: number): Cell[] {
    const shots = whole(count, "the shots of a salvo");
    return this.library.call("player_shoot", this.address, shots, RESULT).ints(shots);
  }

  /** Tells it the answer to a shot, which need not be the one that it chose. */
  record(shot: Shot): void {
    this.library.call("player_record", this.address, shotFields(shot));
  }

  /** Tells it where the opponent has fired. */
  incoming(cell: Cell): void {
    this.library.call("player_incoming", this.address, whole(cell, "a cell"));
  }

  /** Ends the game. `shown` is the opponent's layout, unless that stays hidden. */
  result(won: boolean, shown?: Layout): void {
    this.library.call("player_result", this.address, won ? 1 : 0, shown ? layoutFields(shown) : 0);
  }

  /** The chances as it sees them. A player that does not learn sees the position's quick odds. */
  belief(): Odds {
    return this.library.call("player_belief", this.address, RESULT).odds(this.rules.cells);
  }

  /** Undefined for a player that does not learn. */
  findings(): Findings | undefined {
    const found = this.library.call("player_findings", this.address, RESULT);
    const layouts = found.int();
    const habit = found.pointedText();
    const noticed = found.pointedText();
    return habit && noticed ? { layouts, habit, noticed } : undefined;
  }
}
