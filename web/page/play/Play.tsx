import { useEffect } from "preact/hooks";
import { Battle } from "./Battle.tsx";
import { Placing } from "./Placing.tsx";
import { Setup } from "./Setup.tsx";
import { berths, game } from "./state.ts";

export function Play() {
  useEffect(() => {
    document.title = "Play · battlesim";
  }, []);
  if (game.value) return <Battle key={game.value.number} />;
  return berths.value ? <Placing /> : <Setup />;
}
