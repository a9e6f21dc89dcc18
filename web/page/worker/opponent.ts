/** The opponent, and what it remembers. It is taught the stored games again after a reload. */

import type { Cell, Layout, Player, Rules } from "battlesim";

export type Side = "you" | "enemy";

/** A game as it is stored. It holds both sides' moves, so a later engine opens it unchanged. */
export interface Game {
  readonly rules: string;
  /** A built-in's name. */
  readonly level: string;
  /** Drawn at random. It decides the opponent's layout and shots. */
  readonly number: number;
  /** The opponent's is missing until it has placed. */
  readonly fleets: { readonly you: Layout; readonly enemy?: Layout };
  /** The cells that each side has fired at. */
  readonly shots: Readonly<Record<Side, readonly Cell[]>>;
}

export interface Opponent {
  readonly player: Player;
  readonly level: string;
  /** The number of the last game that it learnt from. */
  lastGame?: number | undefined;
}

let kept: Opponent | undefined;

function teach(player: Player, game: Game): void {
  const referee = player.rules.referee(game.fleets.you);
  player.start(game.number);
  player.place();
  for (const cell of game.shots.enemy) player.record(referee.fire(cell));
  for (const cell of game.shots.you) player.incoming(cell);
  player.result(referee.turn.won, game.fleets.you);
  referee.free();
}

/** Returns an opponent that has learnt from the games `past`, oldest first. */
export function opponentAfter(rules: Rules, level: string, past: readonly Game[]): Opponent {
  const lastGame = past.at(-1)?.number;
  if (kept?.player.rules === rules && kept.level === level && kept.lastGame === lastGame) {
    return kept;
  }
  const player = rules.player(level, 0);
  for (const game of past) {
    try {
      teach(player, game);
    } catch {
      // A game that was damaged in storage teaches nothing, and must not stop the next.
    }
  }
  kept?.player.free();
  kept = { player, level, lastGame };
  return kept;
}
