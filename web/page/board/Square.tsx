import type { Cell, Mark } from "battlesim";
import { memo } from "../memo.tsx";

/** These are plain values, so that a square that looks the same is not drawn again. */
interface Props {
  cell: Cell;
  name: string;
  mark: Mark;
  ship: string | undefined;
  /** Its chance in percent, and its colour in heat.css. */
  chance: string | undefined;
  heat: number | undefined;
  /** For a shot that has just been fired: the milliseconds until it is seen to land. */
  lands: number | undefined;
  isBest: boolean;
  isCursor: boolean;
  isSelected: boolean | undefined;
}

const MARK_WORDS: Record<Mark, string> = {
  unshot: "",
  water: "empty water",
  miss: "miss",
  hit: "hit",
  sunk: "sunk",
};

function Flame() {
  return (
    <svg class="flame" viewBox="0 0 20 26" aria-hidden="true">
      <path d="M10 0c1 6 9 9 9 17a9 9 0 0 1-18 0c0-4 2-6 4-9 .5 2 1 3 2.5 3.5C7 7 8 3 10 0z" />
      <path d="M10 11c1 3.5 5 5 5 9a5 5 0 0 1-10 0c0-4 4-5.5 5-9z" />
    </svg>
  );
}

/** A hit has a flame, so that it differs from a miss in shape too. */
function Peg({ mark, lands }: Pick<Props, "mark" | "lands">) {
  const isNew = lands !== undefined;
  return (
    <span class={`peg ${mark} ${isNew ? "new" : ""}`} style={{ "--wait": `${lands ?? 0}ms` }}>
      {mark !== "miss" && <Flame />}
    </span>
  );
}

export const Square = memo((props: Props) => {
  const { mark, chance, isBest } = props;
  const words = [props.name, props.ship, MARK_WORDS[mark], chance && `${chance}%`];
  return (
    <div
      role="gridcell"
      class={`square ${mark}`}
      data-cell={props.cell}
      data-heat={props.heat}
      aria-label={[...words, isBest && "best shot"].filter(Boolean).join(", ")}
      aria-selected={props.isSelected}
      tabIndex={props.isCursor ? 0 : -1}
    >
      {isBest && <span class="sight" />}
      {chance && (props.ship ? <span class="on-deck">{chance}</span> : chance)}
      {mark !== "water" && mark !== "unshot" && <Peg mark={mark} lands={props.lands} />}
    </div>
  );
});
