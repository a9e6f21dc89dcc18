import { letterOf } from "../board/keys.ts";
import { type DrawnShip, Sea } from "../board/Sea.tsx";
import { ShipArt } from "../board/ShipArt.tsx";
import { Heading } from "../Heading.tsx";
import { capitalised } from "../words.ts";
import * as placing from "./placing-actions.ts";
import { BOARD, kindOf, SHIPS } from "./ships.ts";
import { berths, leaveGame, settings } from "./state.ts";

function drawnShips(): DrawnShip[] {
  const held = placing.held.value;
  const ghost = placing.ghost.value;
  const ships = (berths.value ?? []).flatMap((ship, index): DrawnShip[] =>
    ship ? [{ ...kindOf(index), ship, state: index === held ? "held" : undefined }] : [],
  );
  if (!ghost || held === undefined) return ships;
  const state = ghost.fits ? "ghost" : "blocked";
  return [...ships, { name: "", look: kindOf(held).look, ship: ghost.ship, state }];
}

function instruction(): string {
  const held = placing.held.value;
  if (held === undefined) return "Tap a ship to move it, or press Ready.";
  const direction = placing.down.value ? "down ↓" : "across →";
  return `Tap a square for the ${kindOf(held).name}'s bow. It lies ${direction}`;
}

function ShipList() {
  return (
    <ul class="dock" aria-label="Ships">
      {SHIPS.map(({ name, length, look }, index) => (
        <li key={name}>
          <button
            type="button"
            aria-pressed={placing.held.value === index}
            onClick={() => placing.pickUp(index)}
          >
            <ShipArt length={length} look={look} />
            <span>
              {capitalised(name)} ({length})
            </span>
            {berths.value?.[index] && (
              <span class="tick" role="img" aria-label="placed">
                ✓
              </span>
            )}
          </button>
        </li>
      ))}
    </ul>
  );
}

export function Placing() {
  const { level, touching } = settings.value;
  const { text, isProblem } = placing.news.value;
  return (
    <div class="placing">
      <div class="title-row">
        <div>
          <Heading>Place your fleet</Heading>
          <p class="aside">
            Against {capitalised(level)}. Ships {touching === "apart" ? "keep apart" : "may touch"}.
          </p>
        </div>
        <button type="button" class="quiet" onClick={leaveGame}>
          Back
        </button>
      </div>
      <Sea
        board={BOARD}
        label="Your fleet"
        ships={drawnShips()}
        onPick={placing.tapSquare}
        onPoint={placing.pointAt}
        onKey={(event) => letterOf(event) === "r" && placing.turn()}
      />
      <div class="panel">
        <p role="status" class={`prompt ${isProblem ? "problem" : ""}`}>
          <span class={isProblem ? "" : "unseen"}>{text} </span>
          {!isProblem && instruction()}
        </p>
        <div class="buttons">
          <button type="button" aria-keyshortcuts="R" onClick={placing.turn}>
            ↻ Turn
          </button>
          <button type="button" onClick={placing.scatter}>
            Random
          </button>
          <button
            type="button"
            class="primary"
            disabled={!placing.isComplete.value}
            onClick={placing.ready}
          >
            Ready
          </button>
        </div>
        <ShipList />
        <p class="aside keys">On the board, the arrow keys move, Enter places, and R turns.</p>
      </div>
    </div>
  );
}
