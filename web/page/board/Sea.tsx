/** A board, as a grid that works by touch, by mouse and by keyboard. It knows no rule. */

import { type Board, type Cell, cellName, type Mark, type Ship, shipCells } from "battlesim";
import { useState } from "preact/hooks";
import { memo } from "../memo.tsx";
import { percent } from "../words.ts";
import { movedBy } from "./keys.ts";
import { type Look, ShipArt } from "./ShipArt.tsx";
import { Square } from "./Square.tsx";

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

const Rulers = memo((board: Board) => (
  <>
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
  </>
));

/** The colour of the likeliest cells in heat.css. That of an impossible one is 0. */
const HOTTEST = 6;

function Squares(props: SeaProps & { cursor: Cell }) {
  const { board, marks, ships = [], selected } = props;
  const markAt = (cell: Cell) => marks?.[cell] ?? "unshot";
  const chances = props.chances?.map((it, cell) => (markAt(cell) === "unshot" ? it : undefined));
  const highest = Math.max(...(chances ?? []).map((chance) => chance ?? 0)) || 1;
  const solid = ships.filter(({ state }) => state !== "ghost" && state !== "blocked");
  const shipAt = new Map(
    solid.flatMap(({ ship, name }) => shipCells(board, ship).map((cell) => [cell, name] as const)),
  );
  return range(board.height).map((row) => (
    <div key={row} role="row">
      {range(board.width).map((column) => {
        const cell = row * board.width + column;
        const chance = chances?.[cell];
        return (
          <Square
            key={column}
            cell={cell}
            name={cellName(board, cell)}
            mark={markAt(cell)}
            ship={shipAt.get(cell)}
            chance={chance === undefined ? undefined : percent(chance)}
            heat={chance && Math.ceil(HOTTEST * (chance / highest))}
            lands={props.landing?.get(cell)}
            isBest={props.best?.includes(cell) ?? false}
            isCursor={cell === props.cursor}
            isSelected={selected === undefined ? undefined : cell === selected}
          />
        );
      })}
    </div>
  ));
}

/** Makes a handler for the whole grid that is told the square of each event. */
function atSquare<Kind extends Event>(handle: (cell: Cell, event: Kind) => void) {
  return (event: Kind) => {
    const cell = (event.target as Element).closest<HTMLElement>(".square")?.dataset.cell;
    if (cell) handle(Number(cell), event);
  };
}

export function Sea(props: SeaProps) {
  const { board, onPick, onPoint } = props;
  const [focused, setFocused] = useState<Cell>();

  function onKeyDown(cell: Cell, event: KeyboardEvent) {
    const next = movedBy(event, board, cell);
    const squares = (event.currentTarget as Element).querySelectorAll<HTMLElement>(".square");
    if (next !== undefined) squares[next]?.focus();
    else if (event.key === "Enter" || event.key === " ") onPick?.(cell, true);
    else return props.onKey?.(event, cell);
    event.preventDefault();
  }

  function onFocus(cell: Cell, event: FocusEvent) {
    setFocused(cell);
    if ((event.target as Element).matches(":focus-visible")) onPoint?.(cell);
  }

  return (
    <div class="chart" style={{ "--columns": board.width }}>
      <div class="ruled">
        <Rulers width={board.width} height={board.height} />
        <div class={`sea ${onPick ? "live" : ""} ${props.chances ? "heated" : ""}`}>
          <div
            role="grid"
            aria-label={props.label}
            aria-readonly={!onPick}
            onClick={atSquare((cell) => onPick?.(cell, false))}
            onKeyDown={atSquare(onKeyDown)}
            onFocusIn={atSquare(onFocus)}
            onPointerOver={atSquare((cell, event: PointerEvent) => {
              if (event.pointerType === "mouse") onPoint?.(cell);
            })}
            onPointerLeave={() => onPoint?.(undefined)}
          >
            <Squares {...props} cursor={focused ?? props.selected ?? 0} />
          </div>
          {props.ships?.map((drawn) => (
            <Hull key={`${drawn.name} ${drawn.ship.bow}`} board={board} drawn={drawn} />
          ))}
        </div>
      </div>
    </div>
  );
}
