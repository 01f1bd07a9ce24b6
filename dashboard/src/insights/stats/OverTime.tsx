import "./charts.css";
import type { ReactNode } from "react";
import { Chart } from "./Chart";
import { type Figure, groupName, RUNS, SUCCESS } from "./figures";
import { type History, periodLength, spanOf } from "./plot";

type Props = { history: History; figures: Figure[]; groupCount?: number; children: ReactNode };

export function OverTime({ history, figures, groupCount, children }: Props) {
  const [first, last] = spanOf(history);
  if (!(first < last)) return <p className="muted">These runs all came at one time, so there is nothing to chart.</p>;
  return (
    <section className="stack" aria-label="Over time">
      <div className="row wrap legend">
        <h2>Over time</h2>
        {children}
        {groupCount !== undefined &&
          history.series.map(({ key }, place) => (
            <span key={JSON.stringify(key)} className="row">
              <i className={`series-key series-${place}`} /> <span className="clip">{groupName(key)}</span>
            </span>
          ))}
        <span className="muted push">
          {Number(groupCount) > history.series.length && `The ${history.series.length} largest groups. `}A point is{" "}
          {periodLength(history.period_seconds)}, and opens its runs.
        </span>
      </div>
      <div className="histories">
        {[SUCCESS, RUNS, ...figures.filter(({ isCharted }) => isCharted)].map((figure) => (
          <Chart key={figure.key} history={history} figure={figure} isGrouped={groupCount !== undefined} />
        ))}
      </div>
    </section>
  );
}
