import { useErrorBoundary } from "preact/hooks";
import { breakdown, messageOf } from "./engine.ts";
import { Heading } from "./Heading.tsx";
import { Play } from "./play/Play.tsx";
import { leaveGame } from "./play/state.ts";
import { address, section } from "./route.ts";
import { Solve } from "./solve/Solve.tsx";
import { ThemeButton } from "./ThemeButton.tsx";

function startAfresh(): void {
  leaveGame();
  location.reload();
}

function Breakdown({ message }: { message: string }) {
  return (
    <div class="card page-message">
      <Heading>All stop</Heading>
      <p role="alert">{message}</p>
      <div class="buttons">
        <button type="button" class="primary" onClick={() => location.reload()}>
          Reload
        </button>
        <button type="button" onClick={startAfresh}>
          Drop the game and reload
        </button>
      </div>
    </div>
  );
}

function Lost() {
  return (
    <div class="card page-message">
      <Heading>Off the chart</Heading>
      <p role="alert">
        There is nothing at the address <code>#{address.value.text.slice(0, 80)}</code>. Choose Play
        or Solve above.
      </p>
    </div>
  );
}

const SCREENS = { play: Play, solve: Solve, unknown: Lost };

export function App() {
  const [error] = useErrorBoundary();
  const failure = error ? `Something went wrong: ${messageOf(error)}.` : breakdown.value;
  const Screen = SCREENS[section.value];
  return (
    <>
      <header class="bar">
        <span class="brand">
          <img src="./icon.svg" alt="" />
          <span>battlesim</span>
        </span>
        <nav aria-label="Sections">
          <a href="#play" aria-current={section.value === "play" ? "page" : undefined}>
            Play
          </a>
          <a href="#solve" aria-current={section.value === "solve" ? "page" : undefined}>
            Solve
          </a>
        </nav>
        <ThemeButton />
      </header>
      <main>{failure ? <Breakdown message={failure} /> : <Screen />}</main>
    </>
  );
}
