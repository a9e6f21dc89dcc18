import type { Board, Cell } from "battlesim";

/** Where a key moves the cursor of a grid; undefined for any other key. */
export function movedBy(event: KeyboardEvent, { width, height }: Board, from: Cell) {
  const column = from % width;
  const row = Math.floor(from / width);
  const moves: Record<string, [number, number]> = {
    ArrowLeft: [Math.max(column - 1, 0), row],
    ArrowRight: [Math.min(column + 1, width - 1), row],
    ArrowUp: [column, Math.max(row - 1, 0)],
    ArrowDown: [column, Math.min(row + 1, height - 1)],
    Home: [0, event.ctrlKey ? 0 : row],
    End: [width - 1, event.ctrlKey ? height - 1 : row],
    PageUp: [column, 0],
    PageDown: [column, height - 1],
  };
  const to = event.altKey || event.metaKey ? undefined : moves[event.key];
  return to && to[1] * width + to[0];
}

/** The letter that was typed with no modifier, in lower case. */
export function letterOf(event: KeyboardEvent): string {
  return event.ctrlKey || event.altKey || event.metaKey ? "" : event.key.toLowerCase();
}
