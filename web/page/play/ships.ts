import type { Look } from "../board/ShipArt.tsx";

export interface ShipKind {
  readonly name: string;
  readonly length: number;
  readonly look: Look;
}

/** Longest first, as the engine lists a layout. */
export const SHIPS: readonly ShipKind[] = [
  { name: "carrier", length: 5, look: "carrier" },
  { name: "heavy cruiser", length: 4, look: "warship" },
  { name: "cruiser", length: 3, look: "warship" },
  { name: "submarine", length: 3, look: "submarine" },
  { name: "patrol boat", length: 2, look: "warship" },
];

export const BOARD = { width: 10, height: 10 };

export function kindOf(index: number): ShipKind {
  return SHIPS[index] as ShipKind;
}
