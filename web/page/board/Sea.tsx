/** A board, as a grid that works by touch, by mouse and by keyboard. It knows no rule. */

import { type Board, type Cell, cellName, type Mark, type Ship, shipCells } from "battlesim";
import { useState } from "preact/hooks";
import { movedBy } from "./keys.ts";
import { type Look, ShipArt } from "./ShipArt.tsx";
import { type Contents, heatOf, Square, wordsFor } from "./Square.tsx";

export interface DrawnShip {
  ship: Ship;
  name: string;
  look?: Look | undefined;
  state?: "held" | "ghost" | "blocked" | "sunk" | "revealed" | undefined;
  /** The milliseconds until it is seen in that state. */
  wait?: number | undefined;
}

export interface SeaProps {
  board: Board;
  label: string;
  marks?: readonly Mark[] | undefined;
  chances?: readonly number[] | undefined;
  ships?: readonly DrawnShip[];
  /** The shots just fired, each with the milliseconds until it lands. */
  landing?: ReadonlyMap<Cell, number>;
  best?: readonly Cell[];
  selected?: Cell | undefined;
  onPick?: ((cell: Cell, byKey: boolean) => void) | undefined;
  /** The mouse or the keyboard's cursor is over this cell, or none. */
  onPoint?: (cell: Cell | undefined) => void;
  onKey?: (event: KeyboardEvent, cell: Cell) => void;
}

const range = (count: number) => Array.from({ length: count }, (_, index) => index);

function Hull({ board, drawn }: { board: Board; drawn: DrawnShip }) {
  const { bow, length, down } = drawn.ship;
  const style = {
    left: `${(100 * (bow % board.width)) / board.width}%`,
    top: `${(100 * Math.floor(bow / board.width)) / board.height}%`,
    width: `${(100 * (down ? 1 : length)) / board.width}%`,
    height: `${(100 * (down ? length : 1)) / board.height}%`,
    "--wait": `${drawn.wait ?? 0}ms`,
  };
  return (
    <div class={`ship ${drawn.state ?? ""}`} style={style}>
      <ShipArt length={length} look={drawn.look} down={down} />
    </div>
  );
}

function contentsOf({ board, marks, chances, landing, best }: SeaProps): Contents[] {
  const cells = range(board.width * board.height);
  const markAt = (cell: Cell) => marks?.[cell] ?? "unshot";
  const open = cells.map((cell) => (markAt(cell) === "unshot" ? chances?.[cell] : undefined));
  const highest = Math.max(...open.map((chance) => chance ?? 0));
  return cells.map((cell) => ({
    mark: markAt(cell),
    chance: open[cell],
    highest,
    lands: landing?.get(cell),
    isBest: best?.includes(cell) ?? false,
  }));
}

export function Sea(props: SeaProps) {
  const { board, ships = [], selected, onPick, onPoint } = props;
  const [focused, setFocused] = useState<Cell>();
  const contents = contentsOf(props);
  const cursor = Math.min(focused ?? selected ?? 0, contents.length - 1);
  const solid = ships.filter(({ state }) => state !== "ghost" && state !== "blocked");
  const shipAt = new Map(
    solid.flatMap(({ ship, name }) => shipCells(board, ship).map((cell) => [cell, name] as const)),
  );

  function onKeyDown(event: KeyboardEvent, cell: Cell) {
    const next = movedBy(event, board, cell);
    const grid = (event.currentTarget as HTMLElement).closest("[role=grid]");
    if (next !== undefined) grid?.querySelectorAll<HTMLElement>(".square")[next]?.focus();
    else if (event.key === "Enter" || event.key === " ") onPick?.(cell, true);
    else return props.onKey?.(event, cell);
    event.preventDefault();
  }

  function square(cell: Cell) {
    const held = contents[cell] as Contents;
    const words = [cellName(board, cell), shipAt.get(cell), ...wordsFor(held)];
    return (
      <div
        key={cell}
        role="gridcell"
        class={`square ${held.mark}`}
        data-heat={heatOf(held)}
        aria-label={words.filter(Boolean).join(", ")}
        aria-selected={selected === undefined ? undefined : cell === selected}
        tabIndex={cell === cursor ? 0 : -1}
        onClick={() => onPick?.(cell, false)}
        onKeyDown={(event) => onKeyDown(event, cell)}
        onFocus={(event) => {
          setFocused(cell);
          if (event.currentTarget.matches(":focus-visible")) onPoint?.(cell);
        }}
        onPointerEnter={(event) => event.pointerType === "mouse" && onPoint?.(cell)}
      >
        <Square {...held} />
      </div>
    );
  }

  return (
    <div class="chart" style={{ "--columns": board.width, "--rows": board.height }}>
      <div class="ruled">
        <div class="letters" aria-hidden="true">
          {range(board.width).map((column) => (
            <span key={column}>{cellName(board, column)[0]}</span>
          ))}
        </div>
        <div class="numbers" aria-hidden="true">
          {range(board.height).map((row) => (
            <span key={row}>{row + 1}</span>
          ))}
        </div>
        <div class={`sea ${onPick ? "live" : ""}`} onPointerLeave={() => onPoint?.(undefined)}>
          <div role="grid" aria-label={props.label} aria-readonly={!onPick}>
            {range(board.height).map((row) => (
              <div key={row} role="row">
                {range(board.width).map((column) => square(row * board.width + column))}
              </div>
            ))}
          </div>
          {ships.map((drawn) => (
            <Hull key={`${drawn.name} ${drawn.ship.bow}`} board={board} drawn={drawn} />
          ))}
        </div>
      </div>
    </div>
  );
}
