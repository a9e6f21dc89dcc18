/** The page's side of the worker thread, where the engine runs. */

import { signal } from "@preact/signals";
import { type Remote, wrap } from "comlink";
import type { Services } from "./worker/worker.ts";

/** A failure that the person cannot mend by another tap. */
export const breakdown = signal("");

export function startWorker(): Worker {
  return new Worker(new URL("./worker/worker.ts", import.meta.url), { type: "module" });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const worker = startWorker();
export const engine: Remote<Services> = wrap(worker);

function failToStart(reason: string): void {
  breakdown.value = `The engine could not start (${reason}). It needs a browser from 2023 or later.`;
}
worker.addEventListener("error", () => failToStart("its script did not load"));
engine.warmUp().catch((error) => failToStart(messageOf(error)));

let queue = Promise.resolve();

/** Makes an action wait for those before it, so that quick taps each see the state of the last. */
export function inOrder<Values extends unknown[]>(
  action: (...values: Values) => Promise<void> | void,
): (...values: Values) => void {
  return (...values) => {
    queue = queue
      .then(() => action(...values))
      .catch((error) => {
        breakdown.value ||= `Something went wrong: ${messageOf(error)}.`;
      });
  };
}
