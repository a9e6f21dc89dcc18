/** Exact odds, which may take seconds. They have a worker of their own, so that it can be stopped. */

import { signal } from "@preact/signals";
import type { Odds } from "battlesim";
import { type Remote, wrap } from "comlink";
import { startWorker } from "../engine.ts";
import type { Solution } from "../worker/solver.ts";
import type { Services } from "../worker/worker.ts";

/** Fleets up to this size are counted unasked, as that takes a moment and little memory. */
const SMALL_FLEET = 5;

/** So that no count is begun while a person taps in one answer after another. */
const PAUSE = 400;

/** Of the position on the screen. It is "failed" if the count ran out of memory. */
export const count = signal<Odds | "counting" | "failed">();

let counter: { worker: Worker; engine: Remote<Services>; isBusy: boolean } | undefined;
let timer: number | undefined;

function dropCounter(): void {
  counter?.worker.terminate();
  counter = undefined;
}

export function stopCounting(): void {
  clearTimeout(timer);
  if (counter?.isBusy) dropCounter();
  count.value = undefined;
}

export async function startCounting({ written, rules }: Solution): Promise<void> {
  count.value = "counting";
  if (!counter) {
    const worker = startWorker();
    counter = { worker, engine: wrap(worker), isBusy: false };
  }
  const own = counter;
  own.isBusy = true;
  const result = await new Promise<Odds>((resolve, reject) => {
    own.worker.onerror = reject;
    own.engine.count(written).then(resolve, reject);
  }).catch(() => "failed" as const);
  if (counter !== own) return;
  own.isBusy = false;
  // A worker never gives memory back, so one that may have taken much is not kept.
  if (result === "failed" || rules.fleet.length > SMALL_FLEET) dropCounter();
  count.value = result;
}

/** Takes up a new position. */
export function countIfCheap(solution: Solution): void {
  stopCounting();
  if (solution.odds.exact || solution.rules.fleet.length > SMALL_FLEET) return;
  count.value = "counting";
  timer = setTimeout(() => startCounting(solution), PAUSE);
}
