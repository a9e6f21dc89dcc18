import type { Engine, Player, Rules } from "battlesim";

const MOST_RULES = 8;

/** Keeps rules and players that are asked for again and again. The rest are left to the collector. */
export class Tables {
  readonly #engine: Engine;
  readonly #rules = new Map<string, Rules>();
  readonly #players = new WeakMap<Rules, Map<string, Player>>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  rules(text: string): Rules {
    const known = this.#rules.get(text);
    if (known) return known;
    const made = this.#engine.rules(text);
    const rules = this.#rules.get(made.text) ?? made;
    if (this.#rules.size > 2 * MOST_RULES) this.#rules.clear();
    this.#rules.set(text, rules).set(rules.text, rules);
    return rules;
  }

  /** Its seed is 0, as for `battlesim solve`. */
  player(rules: Rules, spec: string): Player {
    const players = this.#players.get(rules) ?? new Map<string, Player>();
    const player = players.get(spec) ?? rules.player(spec, 0);
    this.#players.set(rules, players.set(spec, player));
    return player;
  }
}
