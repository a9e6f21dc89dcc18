/** A ship seen from above, with its bow at the left or the top. A cell is 20 units. */

import { memo } from "../memo.tsx";

export type Look = "carrier" | "warship" | "submarine";

function Turret({ x, facing }: { x: number; facing: 1 | -1 }) {
  return (
    <g transform={`translate(${x} 10) scale(${facing} 1)`}>
      <path class="guns" d="M0 -1.2h-7.5M0 1.2h-7.5" />
      <rect class="works" x="-3" y="-3.2" width="6.5" height="6.4" rx="2.6" />
    </g>
  );
}

function Warship({ length }: { length: number }) {
  const stern = 20 * length - 2;
  const middle = 10 * length + 3;
  const bridge = length > 2 ? 7 * length - 8 : 9;
  if (length === 1) {
    return (
      <>
        <path class="hull" d="M2 10Q6 4.5 12 4.5h4q2 0 2 2v7q0 2-2 2h-4Q6 15.5 2 10z" />
        <rect class="works" x="9.5" y="7.5" width="5" height="5" rx="1.5" />
      </>
    );
  }
  return (
    <>
      <path class="hull" d={`M1.5 10Q8 3 20 3H${stern - 4}q4 0 4 4v6q0 4-4 4H20Q8 17 1.5 10z`} />
      <Turret x={17} facing={1} />
      {length > 2 && <Turret x={stern - 11} facing={-1} />}
      <g transform={`translate(${length > 2 ? middle - 1 : 29} 10)`}>
        <rect class="works" x={-bridge / 2} y="-4" width={bridge} height="8" rx="2" />
        <circle class="funnel" cx={length > 3 ? 4 : 1} r="2" />
        {length > 3 && <circle class="funnel" cx="-3" r="2" />}
      </g>
    </>
  );
}

function Carrier({ length }: { length: number }) {
  const stern = 20 * length - 2;
  return (
    <>
      <path class="hull" d={`M2 6.5l12-2 6-2.5H${stern - 3}l3 2v12l-3 2H20l-6-2.5-12-2z`} />
      <path class="runway" d={`M7 11H${stern - 4}`} />
      <rect class="works" x={11 * length} y="3" width="17" height="4.5" rx="1.2" />
      {[26, 38].map((x) => (
        <path key={x} class="plane" d={`M${x} 6h6m-3.5-2.4v4.8m3-3.6v2.4`} />
      ))}
    </>
  );
}

function Submarine({ length }: { length: number }) {
  const stern = 20 * length - 2;
  const hull = `M8 4.5H${stern - 20}Q${stern - 8} 4.5 ${stern} 10Q${stern - 8} 15.5 ${stern - 20} 15.5H8a5.5 5.5 0 0 1 0-11z`;
  return (
    <>
      <path class="hull" d={`M${stern - 8} 10l4-6h2.5v12h-2.5z`} />
      <path class="hull" d={hull} />
      <path class="guns" d="M23 5.5v9" />
      <rect class="works" x="17" y="7.6" width="14" height="4.8" rx="2.4" />
    </>
  );
}

const DRAWINGS = { carrier: Carrier, warship: Warship, submarine: Submarine };

interface Props {
  length: number;
  look?: Look | undefined;
  down?: boolean;
}

export const ShipArt = memo(({ length, look = "warship", down = false }: Props) => {
  const Drawing = DRAWINGS[look];
  const box = down ? `0 0 20 ${20 * length}` : `0 0 ${20 * length} 20`;
  return (
    <svg class="ship-art" viewBox={box} style={{ "--length": length }} aria-hidden="true">
      <g transform={down ? "matrix(0 1 1 0 0 0)" : undefined}>
        <Drawing length={length} />
      </g>
    </svg>
  );
});
