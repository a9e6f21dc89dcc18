/** All that Play keeps over a reload. */

import { batch, computed } from "@preact/signals";
import type { Ship } from "battlesim";
import { shared, stored } from "../storage.ts";
import type { Game, Side } from "../worker/opponent.ts";
import { LEVELS, type Level } from "./levels.ts";
import { BOARD, SHIPS } from "./ships.ts";

export interface Settings {
  readonly level: Level;
  readonly touching: "allowed" | "apart";
  readonly firing: "single" | "again";
}

export const settings = stored<Settings>(
  "settings",
  { level: "normal", touching: "allowed", firing: "single" },
  ({ level, touching, firing }) =>
    Object.hasOwn(LEVELS, level) &&
    ["allowed", "apart"].includes(touching) &&
    ["single", "again"].includes(firing),
);

export const rules = computed(() => {
  const { touching, firing } = settings.value;
  const fleet = SHIPS.map((ship) => ship.length);
  return `${BOARD.width}x${BOARD.height} ${fleet} ${touching} reveal ${firing}`;
});

/** The fleet while it is being placed, in the order of SHIPS. */
export const berths = stored<readonly (Ship | null)[] | null>(
  "placing",
  null,
  (found) => Array.isArray(found) && found.length === SHIPS.length,
);

export const game = stored<Game | null>("game", null, (found) => Boolean(found?.shots));

export const overlays = stored("overlays", { heat: false, belief: false });

type Scores = Partial<Record<string, Record<Side, number>>>;

/** The games that each side has won, at each level. */
export const scores = shared<Scores>("scores", {}, (found) =>
  Object.values(found).every((score) => Number.isInteger(score?.you)),
);

type Memory = Partial<Record<Settings["touching"], readonly Game[]>>;

/** The games that Champion has learnt from, oldest first, under each touching rule. */
export const memory = shared<Memory>("memory", {}, (found) =>
  Object.values(found).every((games) => Array.isArray(games) && games.every(Boolean)),
);

export function leaveGame(): void {
  batch(() => {
    game.value = null;
    berths.value = null;
  });
}
