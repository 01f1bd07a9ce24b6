import type { Run } from "../api/types";
import { cost, count, duration, UNKNOWN } from "../ui/format";

const FIGURES = [
  { key: "llm_calls", label: "Model calls", format: count },
  { key: "tool_calls", label: "Tool calls", format: count },
  { key: "error_count", label: "Errors", format: count },
  { key: "input_tokens", label: "Tokens in", format: count },
  { key: "cache_read_tokens", label: "Cached", format: count },
  { key: "output_tokens", label: "Tokens out", format: count },
  { key: "total_tokens", label: "All tokens", format: count },
  { key: "cost_usd", label: "Cost", format: cost },
  { key: "duration_ms", label: "Duration", format: duration },
] as const;

const percent = new Intl.NumberFormat("en", { style: "percent", signDisplay: "always", maximumSignificantDigits: 2 });

export function Totals({ a, b }: { a: Run; b: Run }) {
  const known = FIGURES.filter(({ key }) => a[key] !== null || b[key] !== null);
  return (
    <section className="panel totals" aria-label="Totals">
      <table className="numbers">
        <thead>
          <tr>
            <th className="eyebrow">Totals</th>
            {known.map(({ label }) => (
              <th key={label}>{label}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {Object.entries({ a, b }).map(([side, run]) => (
            <tr key={side}>
              <th scope="row">
                <span className={`side side-${side}`}>{side.toUpperCase()}</span>
              </th>
              {known.map(({ key, format }) => (
                <td key={key}>{format(run[key])}</td>
              ))}
            </tr>
          ))}
          <tr className="muted">
            <th scope="row">B against A</th>
            {known.map(({ key, format }) => (
              <td key={key}>{difference(a[key], b[key], format)}</td>
            ))}
          </tr>
        </tbody>
      </table>
    </section>
  );
}

/** Small counts read better as a difference, and the rest as a share. */
export function difference(a: number | null, b: number | null, format: (value: number) => string): string {
  if (a === null || b === null) return UNKNOWN;
  if (a === b) return "same";
  if (a === 0 || (format === count && a < 100)) return `${b > a ? "+" : "-"}${format(Math.abs(b - a))}`;
  return percent.format(b / a - 1);
}
