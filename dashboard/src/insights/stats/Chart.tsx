import { type KeyboardEvent, type PointerEvent, useMemo, useState } from "react";
import { Link } from "wouter";
import { plural } from "../../ui/format";
import { useRunsLink } from "../address";
import { rateRange } from "../amounts";
import { type Figure, groupName, RUNS, SUCCESS } from "./figures";
import { type Dot, type History, lineThrough, loners, nearest, periodName, plot, spanOf } from "./plot";

type Props = { history: History; figure: Figure; isGrouped: boolean };

/** The whole plot is one link, to the runs of the point that the pointer or the arrow keys have reached. */
export function Chart({ history, figure, isGrouped }: Props) {
  const link = useRunsLink();
  const { lines, bottom, top, step, yOf } = useMemo(() => plot(history, figure), [history, figure]);
  const [reached, setReached] = useState<Dot>();
  const dot = reached && lines[reached.series]?.find(({ time }) => time === reached.time);
  const drawn = lines.filter((line) => line.length > 0);
  const when = (time: number) => periodName(time, history.period_seconds);

  function point({ currentTarget, clientX, clientY }: PointerEvent) {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    setReached(nearest(lines.flat(), (100 * (clientX - left)) / width, (100 * (clientY - top)) / height));
  }

  function move(event: KeyboardEvent) {
    if (!event.key.startsWith("Arrow") || event.altKey) return;
    event.preventDefault();
    const by = event.key === "ArrowLeft" || event.key === "ArrowUp" ? -1 : 1;
    const line = dot && lines[dot.series];
    if (!dot || !line) setReached(drawn[0]?.at(-1));
    else if (event.key === "ArrowLeft" || event.key === "ArrowRight") setReached(line[line.indexOf(dot) + by] ?? dot);
    else setReached(nearest(drawn.at((drawn.indexOf(line) + by) % drawn.length) ?? line, dot.x, dot.y));
  }

  const intervals = (line: Dot[]) =>
    line.map(({ x, group }) => `M${x} ${group.success_interval?.map((rate) => Math.max(0, yOf(rate))).join("V")}`);
  const hasBars = figure.key === RUNS.key && lines.length === 1;
  if (drawn.length === 0) return null;
  return (
    <figure className="panel history">
      <figcaption className="clip" title={figure.hint}>
        {figure.label}
      </figcaption>
      <div className="y-axis muted" aria-hidden>
        <span>{top > bottom && figure.format(top)}</span>
        <span>{figure.format(bottom)}</span>
      </div>
      <Link
        className="history-plot"
        href={link({ ...dot?.group.filter, ...figure.opens })}
        aria-label={`${figure.label} over time. The arrow keys pick a point, and Enter opens its runs`}
        onPointerMove={point}
        onPointerDown={point}
        onPointerLeave={({ pointerType }) => pointerType === "mouse" && setReached(undefined)}
        onFocus={() => setReached(dot ?? drawn[0]?.at(-1))}
        onBlur={() => setReached(undefined)}
        onKeyDown={move}
      >
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          {drawn.map((line) => {
            const series = line[0]?.series;
            const isAlone = lines.length === 1 || series === dot?.series;
            return (
              <g key={series} className={`series-${series} ${dot && !isAlone ? "behind" : ""}`}>
                {figure.key === SUCCESS.key && isAlone && <path className="spread" d={intervals(line).join("")} />}
                {hasBars ? (
                  <path className="bars" d={line.map((each) => barOf(each, step)).join("")} />
                ) : (
                  <>
                    <path d={lineThrough(line, step)} />
                    <path
                      className="dots"
                      d={(isAlone ? line : loners(line, step)).map(({ x, y }) => `M${x} ${y}h0.001`).join("")}
                    />
                  </>
                )}
              </g>
            );
          })}
        </svg>
        {dot && <b className={`series-${dot.series}`} style={{ left: `${dot.x}%`, top: `${dot.y}%` }} />}
      </Link>
      <div className="x-axis muted" aria-hidden>
        {spanOf(history).map((time) => (
          <span key={time}>{when(time)}</span>
        ))}
      </div>
      <div className={`readout ${dot && dot.x > 50 ? "on-left" : ""}`} aria-live="polite">
        {dot && (
          <>
            {isGrouped && <div className="clip">{groupName(history.series[dot.series]?.key ?? null)}</div>}
            <strong>{figure.format(dot.value)}</strong>{" "}
            {figure.key === SUCCESS.key && <span className="muted">{rateRange(dot.group.success_interval ?? [])}</span>}
            <div className="muted">
              {when(dot.time)}, {plural(dot.group.runs, "run")}
            </div>
          </>
        )}
      </div>
    </figure>
  );
}

const barOf = ({ x, y }: Dot, step: number) => `M${x - 0.4 * step} 100V${y}h${0.8 * step}V100Z`;
