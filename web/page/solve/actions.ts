import { batch, signal } from "@preact/signals";
import type { Cell, Shot } from "battlesim";
import { engine, inOrder, messageOf } from "../engine.ts";
import { section } from "../route.ts";
import { stored } from "../storage.ts";
import { sentence } from "../words.ts";
import type { Solution, Written } from "../worker/solver.ts";
import { readAddress, writeAddress } from "./address.ts";
import { countIfCheap } from "./counting.ts";

const EMPTY: Written = { rules: "", shots: [] };

/** For when the address has none, as on a home screen. */
const lastPosition = stored("position", EMPTY);

export const solution = signal<Solution>();
export const selected = signal<Cell>();

/** What an answer may mean, while the person is asked which. */
export const meanings = signal<readonly Shot[]>();

/** Why the last thing asked for was refused, and where on the screen to say so. */
export const problem = signal<{ about: "address" | "answer" | "rules"; text: string }>();

/** The positions that Undo goes back to. Past those, it takes off the last shot. */
export const earlier = signal<readonly Written[]>([]);

function show(next: Solution): void {
  batch(() => {
    solution.value = next;
    lastPosition.value = next.written;
    selected.value = next.best[0];
    meanings.value = undefined;
    problem.value = undefined;
    countIfCheap(next);
  });
  if (section.value === "solve") history.replaceState(null, "", writeAddress(next.written));
}

function goOnTo(next: Solution): void {
  const from = solution.value?.written;
  if (from && writeAddress(from) !== writeAddress(next.written)) {
    earlier.value = [...earlier.value, from];
  }
  show(next);
}

function lastSolution(): Promise<Solution> {
  return engine.solve(lastPosition.value).catch(() => engine.solve(EMPTY));
}

export const openAddress = inOrder(async (address: string) => {
  try {
    const written = readAddress(address);
    goOnTo(await (written ? engine.solve(written) : lastSolution()));
  } catch (error) {
    show(await lastSolution());
    const text = `This address cannot be opened. ${sentence(messageOf(error))}`;
    problem.value = { about: "address", text };
  }
});

export const select = inOrder((cell: Cell | undefined) =>
  batch(() => {
    selected.value = cell;
    meanings.value = undefined;
    problem.value = undefined;
  }),
);

/** Gives the selected cell an answer, or with none clears it. */
export const answer = inOrder(async (told: Omit<Shot, "cell"> | undefined) => {
  const cell = selected.value;
  const before = solution.value;
  if (!before || cell === undefined) return;
  try {
    const marked = await engine.mark(before.written, cell, told && { ...told, cell });
    if ("meanings" in marked) {
      problem.value = undefined;
      meanings.value = marked.meanings;
      return;
    }
    // The rest of a salvo has been fired already, so it stays until it is answered.
    const due = before.best.includes(cell) ? before.best.filter((other) => other !== cell) : [];
    const next = marked.solution;
    goOnTo(due.length && !next.finished ? { ...next, best: due } : next);
  } catch (error) {
    const text = `${sentence(messageOf(error))} Nothing was recorded.`;
    problem.value = { about: "answer", text };
  }
});

export const undo = inOrder(async () => {
  const written = solution.value?.written ?? EMPTY;
  const before = earlier.value.at(-1) ?? { ...written, shots: written.shots.slice(0, -1) };
  const next = await engine.solve(before);
  earlier.value = earlier.value.slice(0, -1);
  show(next);
});

export const clearBoard = inOrder(async () => {
  goOnTo(await engine.solve({ ...(solution.value?.written ?? EMPTY), shots: [] }));
});

/** The shots stay if the board and the fleet do, and if the new rules allow them. */
export const changeRules = inOrder(async (rules: string) => {
  try {
    const empty = await engine.solve({ rules, shots: [] });
    const { written = EMPTY } = solution.value ?? {};
    const seaOf = (text: string) => text.split(" ", 2).join();
    const keeps = written.shots.length > 0 && seaOf(written.rules) === seaOf(empty.written.rules);
    goOnTo(keeps ? await engine.solve({ ...written, rules }).catch(() => empty) : empty);
  } catch (error) {
    problem.value = { about: "rules", text: sentence(messageOf(error)) };
  }
});
