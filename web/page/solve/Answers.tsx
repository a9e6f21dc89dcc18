/** Asks what the answer was at the selected cell. */

import { type Answer, cellName, type Shot, shipName } from "battlesim";
import { useLayoutEffect, useRef } from "preact/hooks";
import { capitalised } from "../words.ts";
import type { Solution } from "../worker/solver.ts";
import { answer, meanings, problem, select, selected } from "./actions.ts";

export function answersUnder({ sunk }: Solution["rules"]): Answer[] {
  return sunk === "silent" ? ["miss", "hit"] : ["miss", "hit", "sunk"];
}

export function focusAnswers(): void {
  document.querySelector<HTMLElement>(".answers button")?.focus();
}

function Meanings({ solution, shots }: { solution: Solution; shots: readonly Shot[] }) {
  return (
    <>
      {shots.map((shot) => {
        const ship = shot.ship ? `${shipName(solution.rules, shot.ship)}, length` : "Length";
        const label = `${ship} ${shot.length}`;
        return (
          <button key={label} type="button" onClick={() => answer(shot)}>
            {label}
          </button>
        );
      })}
      <button type="button" class="quiet" onClick={() => select(selected.value)}>
        Cancel
      </button>
    </>
  );
}

export function Answers({ solution }: { solution: Solution }) {
  const cell = selected.value;
  const asked = meanings.value;
  const wasAsked = useRef(false);
  useLayoutEffect(() => {
    // The question's buttons replace the answers', and so the one that had the focus.
    if (asked || (wasAsked.current && document.activeElement === document.body)) focusAnswers();
    wasAsked.current = Boolean(asked);
  }, [asked]);
  if (cell === undefined) return null;

  const name = cellName(solution.rules, cell);
  const isShot = solution.shots.some((shot) => shot.cell === cell);
  const question = isShot ? `Change the answer at ${name}` : `What was the answer at ${name}?`;
  const which = `Which ship ${asked?.[0]?.answer === "hit" ? "was hit" : "sank"} at ${name}?`;
  return (
    <fieldset class="answers">
      <legend>{asked ? which : question}</legend>
      <div class="buttons">
        {asked ? (
          <Meanings solution={solution} shots={asked} />
        ) : (
          answersUnder(solution.rules).map((word) => (
            <button key={word} type="button" onClick={() => answer({ answer: word })}>
              <span class={`token ${word}`} />
              {capitalised(word)}
            </button>
          ))
        )}
        {isShot && !asked && (
          <button type="button" onClick={() => answer(undefined)}>
            Not shot
          </button>
        )}
      </div>
      {problem.value?.about === "answer" && (
        <p role="alert" class="problem">
          {problem.value.text}
        </p>
      )}
    </fieldset>
  );
}
