import { useEffect, useState } from "preact/hooks";
import type { Solution } from "../worker/solver.ts";

export function Sharing({ solution }: { solution: Solution }) {
  const [news, setNews] = useState("");
  const [byHand, setByHand] = useState("");
  useEffect(() => {
    setNews("");
    setByHand("");
  }, [solution]);

  /** A browser may refuse the clipboard, and has none on a page that is served by plain HTTP. */
  async function copy(text: string, done: string) {
    try {
      await navigator.clipboard.writeText(text);
      setNews(done);
      setByHand("");
    } catch {
      setNews("This browser would not copy it, so copy it from here.");
      setByHand(text);
    }
  }

  return (
    <div class="sharing">
      <div class="buttons">
        <button type="button" onClick={() => copy(location.href, "The link is copied.")}>
          Copy link
        </button>
        <button
          type="button"
          onClick={() => copy(solution.log, "The log is copied. “battlesim solve” reads it.")}
        >
          Copy log
        </button>
      </div>
      <p class="aside" aria-live="polite">
        {news}
      </p>
      {byHand && <textarea readOnly rows={5} aria-label="The text to copy" value={byHand} />}
    </div>
  );
}
