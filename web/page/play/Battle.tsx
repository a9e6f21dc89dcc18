import { useEffect, useState } from "preact/hooks";
import { Sea, type SeaProps } from "../board/Sea.tsx";
import { ShipArt } from "../board/ShipArt.tsx";
import { Heading } from "../Heading.tsx";
import { capitalised } from "../words.ts";
import type { MatchView, Overlays, Winner } from "../worker/match.ts";
import type { Side } from "../worker/opponent.ts";
import * as battle from "./battle-actions.ts";
import { Outcome } from "./Outcome.tsx";
import { Report } from "./Report.tsx";
import { OTHER, type Scene, sceneOf, waitFor } from "./scene.ts";
import { game, leaveGame, overlays } from "./state.ts";

const TITLES: Record<Side, string> = { you: "Your fleet", enemy: "Enemy sea" };

function captionOf(view: MatchView, owner: Side): string {
  if (owner === "you") return "Its chance of a hit, as the enemy sees it";
  return `Your ${view.attacks.you.odds?.exact ? "" : "estimated "}chance of a hit, in percent`;
}

function seaOf(view: MatchView, owner: Side, { seen, landing }: Scene): SeaProps {
  const { marks, odds } = view.attacks[OTHER[owner]];
  const chances = odds?.chances;
  return { board: view.board, label: TITLES[owner], marks, chances, ships: seen, landing };
}

function switchSeas(): void {
  battle.shownFleet.value = OTHER[battle.shownFleet.value];
}

function Waters({ view, owner, scene }: { view: MatchView; owner: Side; scene: Scene }) {
  const sea = seaOf(view, owner, scene);
  const canFire = owner === "enemy" && !view.winner;
  return (
    <section class={`waters ${owner} ${battle.shownFleet.value === owner ? "shown" : ""}`}>
      <h2>{TITLES[owner]}</h2>
      <Sea {...sea} onPick={canFire ? battle.fireAt : undefined} />
      <ul class="roster" aria-label={owner === "you" ? "Your ships" : "Enemy ships"}>
        {scene.fleet.map(({ name, ship, look, state, wait }) => (
          <li
            key={name}
            class={state === "sunk" ? "sunk" : ""}
            style={{ "--length": ship.length, "--wait": `${wait ?? 0}ms` }}
          >
            <ShipArt length={ship.length} look={look} />
            <span class="unseen">
              {name} ({ship.length}), {state === "sunk" ? "sunk" : "afloat"}
            </span>
          </li>
        ))}
      </ul>
      {sea.chances && <p class="aside caption">{captionOf(view, owner)}</p>}
    </section>
  );
}

function Toggle({ overlay, label }: { overlay: keyof Overlays; label: string }) {
  return (
    <button
      type="button"
      class="toggle"
      aria-pressed={Boolean(overlays.value[overlay])}
      onClick={() => battle.toggleOverlay(overlay)}
    >
      {label}
    </button>
  );
}

/** It asks once more, as a stray tap must not lose a game. */
function LeaveButton() {
  const [isSure, setSure] = useState(false);
  return (
    <button
      type="button"
      class="quiet"
      onClick={isSure ? leaveGame : () => setSure(true)}
      onBlur={() => setSure(false)}
    >
      {isSure ? "Really leave?" : "Leave game"}
    </button>
  );
}

/** The winner, once the last shot has been seen to land. */
function useWinner(view: MatchView): Winner | undefined {
  const [winner, setWinner] = useState(battle.isLive.value ? undefined : view.winner);
  useEffect(() => {
    if (!view.winner) return;
    const timer = setTimeout(() => setWinner(view.winner), waitFor(view, true, view.latest.length));
    return () => clearTimeout(timer);
  }, [view]);
  return winner;
}

function Seas({ view }: { view: MatchView }) {
  const winner = useWinner(view);
  const scene = (owner: Side) => sceneOf(view, owner, battle.isLive.value, Boolean(winner));
  const scenes = { you: scene("you"), enemy: scene("enemy") };
  const hidden = OTHER[battle.shownFleet.value];
  const isDuel = !view.shotLimit;
  return (
    <div class={`battle ${isDuel ? "" : "solo"}`}>
      {winner ? (
        <Outcome view={view} winner={winner} />
      ) : (
        <Heading class="versus">
          {isDuel
            ? `You against ${capitalised(view.game.level)}`
            : `Sink them in ${view.shotLimit} shots`}
        </Heading>
      )}
      <div class="seas">
        {isDuel && (
          <button type="button" class="switch" onClick={switchSeas}>
            <span aria-hidden="true">⇄ </span>
            <span class="unseen">Show </span>
            {TITLES[hidden]}
          </button>
        )}
        {isDuel && <Waters view={view} owner="you" scene={scenes.you} />}
        <Waters view={view} owner="enemy" scene={scenes.enemy} />
      </div>
      <div class="bridge">
        <Report view={view} />
        {isDuel && (
          <div class="minimap" aria-hidden="true" onClick={switchSeas}>
            <div inert>
              <Sea key={hidden} {...seaOf(view, hidden, scenes[hidden])} chances={undefined} />
            </div>
          </div>
        )}
        {!winner && (
          <div class="buttons">
            <Toggle overlay="heat" label="Heat map" />
            {isDuel && <Toggle overlay="belief" label="Enemy's belief" />}
            <LeaveButton />
          </div>
        )}
      </div>
    </div>
  );
}

export function Battle() {
  useEffect(() => battle.openGame(), []);
  const view = battle.view.value;
  if (!view || view.game.number !== game.value?.number) return <p class="loading">Casting off…</p>;
  return <Seas view={view} />;
}
