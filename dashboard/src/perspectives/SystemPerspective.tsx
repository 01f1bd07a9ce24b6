import { useMemo } from "react";
import type { Step } from "../api/types";
import { idsAbove, innermostFailures } from "../run/tree";
import { StepIcon } from "../ui/Badges";
import { count, duration, oneLine, shortCount } from "../ui/format";
import { Board, Breakdown, Tile } from "./Board";
import type { PerspectiveProps } from "./props";
import { grouped, soFar, total } from "./tally";

const keyOf = (step: Step) => `${step.type} ${step.name}`;

export function SystemPerspective({ steps, byId, selected, onSelect }: PerspectiveProps) {
  const calls = useMemo(() => steps.filter((step) => step.type === "llm_call"), [steps]);
  const tools = useMemo(() => {
    // A tool that runs an agent would count the time of the calls inside it again.
    const all = steps.filter((step) => step.type === "tool_call");
    const outer = idsAbove([...calls, ...all], byId);
    return all.filter((step) => !outer.has(step.id));
  }, [steps, calls, byId]);
  const failures = useMemo(() => innermostFailures(steps, byId), [steps, byId]);
  const kinds = useMemo(() => kindsOf(steps), [steps]);
  const errors = failures.filter((step) => step.index <= selected.index).length;
  const time = (of: Step[]) => ({
    value: duration(soFar(of, "duration_ms", selected)),
    of: duration(total(of, "duration_ms")),
  });

  return (
    <Board label="System perspective">
      <h3 className="eyebrow">Up to this step</h3>
      <dl className="board-tiles">
        <Tile label="Time in models" {...time(calls)} />
        <Tile label="Time in tools" {...time(tools)} />
        <Tile
          label="Tokens"
          value={shortCount(soFar(steps, "total_tokens", selected))}
          of={shortCount(total(steps, "total_tokens"))}
        />
        <Tile label="Errors" value={count(errors)} of={count(failures.length)} className={errors ? "danger" : ""} />
      </dl>
      <Breakdown
        headings={["All steps", "Calls", "Median", "Slowest", "Errors", "Tokens"]}
        rows={kinds}
        current={kinds.findIndex(({ slowest }) => keyOf(slowest) === keyOf(selected))}
      >
        {({ slowest, calls, median, errors, tokens }) => (
          <>
            <th scope="row">
              <button type="button" className="row" title="Go to the slowest" onClick={() => onSelect(slowest)}>
                <StepIcon type={slowest.type} /> <span className="clip">{oneLine(slowest.name)}</span>
              </button>
            </th>
            <td>{count(calls)}</td>
            <td>{duration(median)}</td>
            <td>{duration(slowest.duration_ms)}</td>
            <td className={errors ? "danger" : "muted"}>{count(errors)}</td>
            <td>{shortCount(tokens)}</td>
          </>
        )}
      </Breakdown>
      <Breakdown headings={["Where errors began"]} rows={failures} current={failures.indexOf(selected)}>
        {(step) => (
          <th scope="row">
            <button type="button" className="row" onClick={() => onSelect(step)}>
              <StepIcon type={step.type} failed />
              <span className="clip">
                {oneLine(step.name)} <span className="danger">{oneLine(step.error ?? "")}</span>
              </span>
            </button>
          </th>
        )}
      </Breakdown>
    </Board>
  );
}

/** The steps of each name, those that took the most time first. */
function kindsOf(steps: Step[]) {
  const groups = grouped(
    steps.filter((step) => !step.plumbing),
    keyOf,
  );
  const kinds = [...groups.values()].map((group) => {
    const times = group.flatMap((step) => step.duration_ms ?? []).sort((one, other) => one - other);
    const [below, above] = [times[Math.ceil(times.length / 2) - 1], times[Math.floor(times.length / 2)]];
    return {
      slowest: group.reduce((one, other) => ((other.duration_ms ?? 0) > (one.duration_ms ?? 0) ? other : one)),
      calls: group.length,
      median: below === undefined || above === undefined ? null : (below + above) / 2,
      errors: group.filter((step) => step.status === "error").length,
      tokens: total(group, "total_tokens"),
      time: total(group, "duration_ms") ?? 0,
    };
  });
  return kinds.sort((one, other) => other.time - one.time);
}
