/**
 * Works out what to draw of a match. The opponent has already replied when the page hears of a
 * shot, so the pauses between shots are only in the drawing, and never hold up a tap.
 */

import type { Cell, Ship } from "battlesim";
import type { DrawnShip } from "../board/Sea.tsx";
import type { MatchView } from "../worker/match.ts";
import type { Side } from "../worker/opponent.ts";
import { kindOf } from "./ships.ts";

const PAUSE = 550;
const LONGEST_TURN = 3000;

export const OTHER: Record<Side, Side> = { you: "enemy", enemy: "you" };

/** The milliseconds until the latest move with this index lands. */
export function waitFor(view: MatchView, isLive: boolean, index: number): number {
  return isLive ? Math.round(index * Math.min(PAUSE, LONGEST_TURN / view.latest.length)) : 0;
}

function isSameShip(one: Ship | undefined, other: Ship): boolean {
  return one?.bow === other.bow;
}

/**
 * A side's ships in the order of SHIPS. The enemy's twins are named in the order that they sink, as
 * their order in its layout would hint at where the other lies.
 */
export function namedFleet(view: MatchView, owner: Side): Ship[] {
  const fleet = [...(view.game.fleets[owner] ?? [])];
  if (owner === "you") return fleet;
  const { shots } = view.attacks.you;
  const sankAt = (ship: Ship) =>
    shots.findIndex((shot) => isSameShip(shot.ship, ship)) + 1 || shots.length + 1;
  return fleet.sort((one, other) => other.length - one.length || sankAt(one) - sankAt(other));
}

export interface Scene {
  /** Each of SHIPS, whether it is seen or not. */
  fleet: DrawnShip[];
  seen: DrawnShip[];
  landing: Map<Cell, number>;
}

export function sceneOf(view: MatchView, owner: Side, isLive: boolean, isOver: boolean): Scene {
  const landing = new Map<Cell, number>();
  for (const [index, { by, shot }] of view.latest.entries()) {
    if (by !== owner) landing.set(shot.cell, waitFor(view, isLive, index));
  }
  const { shots } = view.attacks[OTHER[owner]];
  const fleet = namedFleet(view, owner).map((ship, index): DrawnShip => {
    const sinking = shots.find((shot) => isSameShip(shot.ship, ship));
    if (sinking) return { ...kindOf(index), ship, state: "sunk", wait: landing.get(sinking.cell) };
    return { ...kindOf(index), ship, state: isOver && owner === "enemy" ? "revealed" : undefined };
  });
  return { fleet, seen: fleet.filter(({ state }) => owner === "you" || state), landing };
}
