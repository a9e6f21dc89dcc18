import { signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { engine, inOrder } from "../engine.ts";
import { capitalised } from "../words.ts";
import type { Solution } from "../worker/solver.ts";
import { changeRules } from "./actions.ts";
import type { Preset } from "./preset.ts";
import { RulesForm } from "./RulesForm.tsx";

/** The build reads these from configs/. */
declare const PRESETS: Preset[];

const CHOICES: Preset[] = [
  { name: "classic", summary: "Five ships that may touch. A sinking shows the ship.", rules: "" },
  ...PRESETS,
];

/** Each preset by its rules in full, which only the engine can spell out. */
const presetsByRules = signal(new Map<string, Preset>());

const spellOutPresets = inOrder(async () => {
  if (presetsByRules.value.size) return;
  const entries = CHOICES.map(async (it) => [await engine.spellOut(it.rules), it] as const);
  presetsByRules.value = new Map(await Promise.all(entries));
});

export function RulesDialog({ solution }: { solution: Solution }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => spellOutPresets(), []);
  useLayoutEffect(() => dialog.current?.close(), [solution]);
  const current = presetsByRules.value.get(solution.written.rules);
  return (
    <>
      <button type="button" aria-haspopup="dialog" onClick={() => dialog.current?.showModal()}>
        Rules: {current ? capitalised(current.name) : "Your own"}
      </button>
      <dialog ref={dialog} class="card rules" aria-label="Rules">
        <div class="title-row">
          <h2>Choose a preset</h2>
          <button type="button" class="quiet" onClick={() => dialog.current?.close()}>
            Close
          </button>
        </div>
        <div class="presets">
          {CHOICES.map((preset) => (
            <button
              key={preset.name}
              type="button"
              aria-pressed={preset === current}
              onClick={() => changeRules(preset.rules)}
            >
              <strong>{capitalised(preset.name)}</strong>{" "}
              <span class="aside">{preset.summary}</span>
            </button>
          ))}
        </div>
        <h2>Or any board, fleet and rules</h2>
        <RulesForm key={solution.written.rules} solution={solution} />
      </dialog>
    </>
  );
}
