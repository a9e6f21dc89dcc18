/** Exact odds, which may take seconds. They have a worker of their own, so that it can be stopped. */

import { signal } from "@preact/signals";
import type { Odds } from "battlesim";
import { wrap } from "comlink";
import { startWorker } from "../engine.ts";
import type { Written } from "../worker/solver.ts";
import type { Services } from "../worker/worker.ts";

/** Of the position on the screen. It is "failed" if the count ran out of memory. */
export const count = signal<Odds | "counting" | "failed">();

let worker: Worker | undefined;

/** A worker never gives memory back, so one that may have taken much is not kept. */
export function stopCounting(): void {
  worker?.terminate();
  worker = undefined;
  count.value = undefined;
}

export async function startCounting(written: Written): Promise<void> {
  stopCounting();
  const own = startWorker();
  worker = own;
  count.value = "counting";
  const result = await new Promise<Odds>((resolve, reject) => {
    own.addEventListener("error", reject);
    wrap<Services>(own).count(written).then(resolve, reject);
  }).catch(() => "failed" as const);
  if (worker !== own) return;
  stopCounting();
  count.value = result;
}
