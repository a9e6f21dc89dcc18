/** One game between the person and the opponent. The person fires first. */

import type { Board, Cell, Findings, Layout, Mark, Odds, Position, Referee, Shot } from "battlesim";
import type { Game, Opponent, Side } from "./opponent.ts";
import type { Tables } from "./tables.ts";

const SEATS: readonly [Side, Side] = ["you", "enemy"];

export interface Overlays {
  readonly heat: boolean;
  readonly belief: boolean;
}

/** Nobody wins a draw, or a solo game whose shots run out. */
export type Winner = Side | "nobody";

export interface Move {
  readonly by: Side;
  readonly shot: Shot;
}

/** What one side has found of the other's fleet. */
export interface Attack {
  readonly marks: readonly Mark[];
  readonly shots: readonly Shot[];
  /** The sunk ships whose cells are known. */
  readonly sunk: Layout;
  readonly odds: Odds | undefined;
}

export interface MatchView {
  readonly game: Game;
  readonly board: Board;
  readonly attacks: Readonly<Record<Side, Attack>>;
  /** The person's last shot and all that followed it. */
  readonly latest: readonly Move[];
  readonly winner: Winner | undefined;
  /** Only a solo game has one. */
  readonly shotLimit: number | undefined;
  /** Whether the opponent learns from its games. */
  readonly learns: boolean;
}

export interface Review {
  /** The shots that `expert` takes to sink the fleet that the person fired at; 0 if it runs out. */
  readonly expertShots: number;
  readonly findings: Findings | undefined;
}

export class Match {
  readonly #tables: Tables;
  readonly #game: Game & { fleets: Record<Side, Layout> };
  readonly #opponent: Opponent;
  readonly #referee: Referee;
  readonly #positions: Record<Side, Position>;
  #latest: Move[] = [];
  #review: Review | undefined;

  constructor(tables: Tables, game: Game, opponent: Opponent) {
    const { player } = opponent;
    player.start(game.number);
    const placed = player.place();
    const fleets = { you: game.fleets.you, enemy: game.fleets.enemy ?? placed };
    this.#tables = tables;
    this.#game = { ...game, fleets };
    this.#opponent = opponent;
    this.#referee = player.rules.referee(
      fleets.enemy,
      player.rules.shotLimit ? undefined : fleets.you,
    );
    this.#positions = { you: player.rules.position(), enemy: player.rules.position() };
    this.#replay({ you: [...game.shots.you], enemy: [...game.shots.enemy] });
  }

  free(): void {
    for (const handle of [this.#referee, ...Object.values(this.#positions)]) handle.free();
  }

  get #toFire(): Side | undefined {
    const { seat, won } = this.#referee.turn;
    return won ? undefined : SEATS[seat];
  }

  get #winner(): Winner | undefined {
    const { seat, won, drawn, outOfShots } = this.#referee.turn;
    if (drawn || outOfShots) return "nobody";
    return won ? SEATS[seat] : undefined;
  }

  #replay(shots: Record<Side, Cell[]>): void {
    for (let by = this.#toFire; by; by = this.#toFire) {
      // The opponent chooses again, so that its later shots are those that it would have fired.
      const chosen = by === "enemy" ? this.#opponent.player.shoot() : undefined;
      const cell = shots[by].shift() ?? chosen;
      if (cell === undefined) return;
      this.#fireFor(by, cell);
    }
  }

  fire(cell: Cell): void {
    this.#replay({ you: [cell], enemy: [] });
  }

  #fireFor(by: Side, cell: Cell): void {
    const { player } = this.#opponent;
    const shot = this.#referee.fire(cell);
    this.#positions[by].record(shot);
    if (by === "you") player.incoming(cell);
    else player.record(shot);
    this.#latest = [...(by === "you" ? [] : this.#latest), { by, shot }];
  }

  /** Lets the opponent learn from the finished game. That is slower than a move, so it comes apart. */
  review(): Review {
    if (this.#review) return this.#review;
    const { player } = this.#opponent;
    if (!player.rules.shotLimit) player.result(this.#winner === "enemy", this.#game.fleets.you);
    const findings = player.findings();
    if (findings) this.#opponent.lastGame = this.#game.number;
    this.#review = { findings, expertShots: this.#expertShots() };
    return this.#review;
  }

  #expertShots(): number {
    const { rules } = this.#opponent.player;
    const expert = this.#tables.player(rules, "expert");
    const referee = rules.referee(this.#game.fleets.enemy);
    let shots = 0;
    for (expert.start(0); !referee.turn.won; shots++) expert.record(referee.fire(expert.shoot()));
    const { outOfShots } = referee.turn;
    referee.free();
    return outOfShots ? 0 : shots;
  }

  view({ heat, belief }: Overlays): MatchView {
    const { player } = this.#opponent;
    const playing = !this.#winner;
    const odds = {
      you: playing && heat ? this.#positions.you.odds() : undefined,
      enemy: playing && belief ? player.belief() : undefined,
    };
    const attackOf = (side: Side): Attack => {
      const { marks, shots, sunk } = this.#positions[side].describe();
      return { marks, shots, sunk, odds: odds[side] };
    };
    const attacks = { you: attackOf("you"), enemy: attackOf("enemy") };
    const cellsOf = (side: Side) => attacks[side].shots.map((shot) => shot.cell);
    return {
      game: { ...this.#game, shots: { you: cellsOf("you"), enemy: cellsOf("enemy") } },
      board: { width: player.rules.width, height: player.rules.height },
      attacks,
      latest: this.#latest,
      winner: this.#winner,
      shotLimit: player.rules.shotLimit,
      learns: Boolean(player.findings()),
    };
  }
}
