import { useEffect } from "preact/hooks";
import { engine } from "../engine.ts";
import { Battle } from "./Battle.tsx";
import { Placing } from "./Placing.tsx";
import { Setup } from "./Setup.tsx";
import { berths, game, rules } from "./state.ts";

export function Play() {
  useEffect(() => {
    document.title = "Play · battlesim";
    engine.warmUp(rules.value).catch(() => undefined); // a failure to start has its own message
  }, []);
  if (game.value) return <Battle key={game.value.number} />;
  return berths.value ? <Placing /> : <Setup />;
}
