/** The parts of a perspective that is made of figures. */

import { type ReactNode, useState } from "react";
import { count, UNKNOWN } from "../ui/format";

const PAGE = 20;

export function Board({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section className="perspective-board" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

export function Tile({
  label,
  value,
  of,
  className,
}: {
  label: string;
  value: string;
  of?: string;
  className?: string;
}) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>
        <strong className={className}>{value}</strong> {of && of !== UNKNOWN && <span className="muted">of {of}</span>}
      </dd>
    </div>
  );
}

type TableProps<Row> = {
  headings: string[];
  rows: Row[];
  /** The place of the selected step's row, which is shown however far down it is. */
  current: number;
  children: (row: Row, place: number) => ReactNode;
};

export function Breakdown<Row>({ headings, rows, current, children }: TableProps<Row>) {
  const [size, setSize] = useState(PAGE);
  const places = [...rows.slice(0, size).keys(), ...(current >= size ? [current] : [])];
  if (rows.length === 0) return null;
  return (
    <div>
      <table className="numbers">
        <thead>
          <tr>
            {headings.map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {places.map((place) => (
            <tr key={place} aria-current={place === current ? "step" : undefined}>
              {children(rows[place] as Row, place)}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > places.length && (
        <button type="button" className="more" onClick={() => setSize(2 * size)}>
          Show more of {count(rows.length)}
        </button>
      )}
    </div>
  );
}
