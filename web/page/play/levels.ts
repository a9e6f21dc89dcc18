/** The levels are built-ins of the engine. Only the words for them are the page's own. */
export const LEVELS = {
  easy: "Fires mostly at random, and may forget a hit.",
  normal: "Searches a pattern, and finishes what it hits.",
  hard: "Fires where your ships fit in the most ways.",
  expert: "Plans to sink you in the fewest shots.",
  champion: "Learns your habits from game to game.",
};

export type Level = keyof typeof LEVELS;
