import "./chart.css";
import { memo, useMemo, useState } from "react";
import type { Step } from "../api/types";
import { Choice } from "../ui/Choice";
import { count, shortCount } from "../ui/format";
import { useKeys } from "../ui/useKeys";
import { setParams, useParams } from "../ui/useParams";
import { amount, type Column, columnsOf, fullness, type Measure, percent } from "./usage";

const NEARLY_FULL = 0.8;
const MEASURES: [Measure, string][] = [
  ["tokens", "Tokens"],
  ["window", "Window"],
];

type Props = { steps: Step[]; selected: Step; onSelect: (step: Step) => void };

/** The tokens of each step, or how full the context window was. A run without token counts has no chart. */
export function TokenChart({ steps, selected, onSelect }: Props) {
  const measure: Measure = useParams().chart === "window" ? "window" : "tokens";
  const show = (next: Measure) => setParams({ chart: next === "window" ? next : null });
  const columns = useMemo(() => columnsOf(steps, measure), [steps, measure]);
  const hasTokens = useMemo(() => steps.some((step) => step.total_tokens !== null), [steps]);
  const [pointed, setPointed] = useState<Step | null>(null);
  useKeys({ w: () => show(measure === "window" ? "tokens" : "window") });
  if (!hasTokens) return null;

  const peak = Math.max(0, ...columns.map(({ step }) => amount(step, measure) ?? 0));
  const top = measure === "window" ? Math.max(1, peak) : peak || 1;
  const isMeasured = amount(selected, measure) !== null;
  const current = isMeasured ? columns.find(({ lastIndex }) => lastIndex >= selected.index) : undefined;
  const summary = measure === "window" ? `At most ${percent(peak)} full` : `At most ${count(peak)} in a step`;
  const read = pointed ?? (isMeasured ? selected : null);
  return (
    <section className="chart" aria-label="Token chart">
      <div className="row">
        <Choice label="Chart" options={MEASURES} value={measure} onChange={show} />
        <span className="clip muted push">{read ? reading(read, measure) : columns.length > 0 && summary}</span>
      </div>
      {columns.length === 0 ? (
        <p className="plot-note muted">The size of this model's context window is not known.</p>
      ) : (
        <div className="plot" role="img" aria-label={summary} onPointerLeave={() => setPointed(null)}>
          <span className="scale muted">{measure === "window" ? percent(top) : shortCount(top)}</span>
          {columns.map((column) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/noStaticElementInteractions: [ and ] do the same
            <div
              key={column.step.id}
              className={`column ${column === current ? "current" : ""}`}
              onClick={() => onSelect(column.step)}
              onPointerEnter={() => setPointed(column.step)}
            >
              <Stack column={column} measure={measure} top={top} />
            </div>
          ))}
        </div>
      )}
    </section>
  );
}

const Stack = memo(function Stack({ column, measure, top }: { column: Column; measure: Measure; top: number }) {
  const { step } = column;
  const height = `${((amount(step, measure) ?? 0) / top) * 100}%`;
  if (measure === "window") {
    return <div className={(fullness(step) ?? 0) >= NEARLY_FULL ? "nearly-full" : "sent"} style={{ height }} />;
  }
  const cached = step.cache_read_tokens ?? 0;
  const written = step.output_tokens ?? 0;
  return (
    <div style={{ height }}>
      <i className="produced" style={{ flexGrow: written }} />
      <i className="sent" style={{ flexGrow: Math.max(0, (step.total_tokens ?? 0) - written - cached) }} />
      <i className="cached" style={{ flexGrow: cached }} />
    </div>
  );
});

function reading(step: Step, measure: Measure) {
  const { input_tokens, output_tokens, cache_read_tokens, context_window, total_tokens } = step;
  if (measure === "window") {
    return `${percent(fullness(step) ?? 0)} full: ${count(input_tokens)} of ${shortCount(context_window)}`;
  }
  if (input_tokens === null) return `${count(total_tokens)} tokens`;
  return (
    <>
      <i className="swatch sent" /> {count(input_tokens)} in
      {Boolean(cache_read_tokens) && (
        <>
          <i className="swatch cached" /> {count(cache_read_tokens)} cached
        </>
      )}
      <i className="swatch produced" /> {count(output_tokens)} out
    </>
  );
}
