import { useEffect } from "preact/hooks";
import { Heading } from "../Heading.tsx";
import { capitalised, counted } from "../words.ts";
import type { MatchView } from "../worker/match.ts";
import type { Side } from "../worker/opponent.ts";
import { review, reviewGame } from "./battle-actions.ts";
import { startPlacing } from "./placing-actions.ts";
import { leaveGame, scores } from "./state.ts";

export function Outcome({ view, winner }: { view: MatchView; winner: Side }) {
  useEffect(() => reviewGame(), []);
  const { expertShots, findings } = review.value ?? {};
  const name = capitalised(view.game.level);
  const shots = counted(view.attacks[winner].shots.length, "shot");
  const score = scores.value[view.game.level];
  return (
    <section class={`card outcome ${winner}`}>
      <div aria-live="polite">
        <Heading>{winner === "you" ? "You win!" : `${name} wins`}</Heading>
        <p>
          {winner === "you"
            ? `You sank the fleet in ${shots}. Expert would take ${expertShots ?? "…"}.`
            : `It sank your fleet in ${shots}.`}{" "}
          {score && `Against ${name} you have won ${score.you} and lost ${score.enemy}.`}
        </p>
        {findings && (
          <p class="noticed">
            From {counted(findings.layouts, "layout")}, {name} has noticed {findings.noticed}.
          </p>
        )}
      </div>
      <div class="buttons">
        <button type="button" class="primary" onClick={startPlacing}>
          Rematch
        </button>
        <button type="button" onClick={leaveGame}>
          New game
        </button>
      </div>
    </section>
  );
}
