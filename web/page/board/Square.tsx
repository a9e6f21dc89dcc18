import type { Mark } from "battlesim";
import { percent } from "../words.ts";

/** How many colours a heat map has; see heat.css. */
const HEAT_LEVELS = 7;

export interface Contents {
  mark: Mark;
  /** Of a ship, and the highest on the board. */
  chance?: number | undefined;
  highest: number;
  /** For a shot that has just been fired: the milliseconds until it is seen to land. */
  lands?: number | undefined;
  isBest: boolean;
}

const MARK_WORDS: Record<Mark, string> = {
  unshot: "",
  water: "empty water",
  miss: "miss",
  hit: "hit",
  sunk: "sunk",
};

export function wordsFor({ mark, chance, isBest }: Contents): string[] {
  const odds = chance === undefined ? "" : `${percent(chance)}%`;
  return [MARK_WORDS[mark], odds, isBest ? "best shot" : ""];
}

export function heatOf({ chance, highest }: Contents): number | undefined {
  if (chance === undefined) return undefined;
  return Math.ceil((HEAT_LEVELS - 1) * (chance / (highest || 1)));
}

function Flame() {
  return (
    <svg class="flame" viewBox="0 0 20 26" aria-hidden="true">
      <path d="M10 0c1 6 9 9 9 17a9 9 0 0 1-18 0c0-4 2-6 4-9 .5 2 1 3 2.5 3.5C7 7 8 3 10 0z" />
      <path d="M10 11c1 3.5 5 5 5 9a5 5 0 0 1-10 0c0-4 4-5.5 5-9z" />
    </svg>
  );
}

/** What is drawn on one square. A hit has a flame, so that it differs from a miss in shape too. */
export function Square({ mark, chance, lands, isBest }: Contents) {
  if (mark === "water") return <span class="ripple" />;
  if (mark === "unshot") {
    return (
      <>
        {isBest && <span class="sight" />}
        {chance !== undefined && <span class="chance">{percent(chance)}</span>}
      </>
    );
  }
  const isNew = lands !== undefined;
  return (
    <span class={`peg ${mark} ${isNew ? "new" : ""}`} style={{ "--wait": `${lands ?? 0}ms` }}>
      {mark !== "miss" && <Flame />}
    </span>
  );
}
