import { useMemo } from "react";
import { runOf } from "../api/timeline";
import type { Step } from "../api/types";
import { OutcomeTag } from "../ui/Badges";
import { cost, count, duration, oneLine, plural, runTitle, shortCount } from "../ui/format";
import { Board, Breakdown, Tile } from "./Board";
import type { PerspectiveProps } from "./props";
import { grouped, soFar, total } from "./tally";

export function BusinessPerspective({ timeline, steps, shown, selected, onSelect }: PerspectiveProps) {
  const { runs } = timeline;
  const ofRun = useMemo(() => grouped(steps, (step) => step.run_id), [steps]);
  const agents = useMemo(() => {
    const titles = new Map(runs.map((run) => [run.id, runTitle(run)]));
    const real = steps.filter((step) => !step.plumbing || step.cost_usd !== null);
    return [...grouped(real, (step) => step.agent ?? titles.get(step.run_id) ?? "")];
  }, [steps, runs]);
  const unpriced = steps.filter((step) => step.type === "llm_call" && step.cost_usd === null).length;
  const judged = runs.filter((run) => run.outcome !== null);
  const done = judged.filter((run) => run.outcome === "success").length;
  const spent = (of: Step[]) => cost(soFar(of, "cost_usd", selected));
  const whole = total(steps, "cost_usd");

  return (
    <Board label="Business perspective">
      <dl className="board-tiles">
        <Tile label="Cost so far" value={spent(steps)} of={cost(whole)} />
        <Tile
          label="Tasks done"
          value={judged.length > 0 ? count(done) : "Not judged"}
          of={judged.length > 0 ? `${count(judged.length)} judged` : undefined}
          className={done < judged.length ? "danger" : ""}
        />
      </dl>
      {whole !== null && whole > 0 && (
        <progress aria-label="Share of the cost so far" max={whole} value={soFar(steps, "cost_usd", selected) ?? 0} />
      )}
      {unpriced > 0 && <p className="muted">Left out: {plural(unpriced, "model call")} of unknown cost.</p>}
      <Breakdown
        headings={["Run", "Outcome", "Time", "So far", "Cost"]}
        rows={runs}
        current={runs.indexOf(runOf(timeline, selected))}
      >
        {(run, place) => (
          <>
            <th scope="row">
              <button
                type="button"
                className="row"
                onClick={() => onSelect(shown.find((step) => step.run_id === run.id))}
              >
                {runs.length > 1 && <span className="muted">{count(place + 1)}</span>}
                <span className="clip">{oneLine(run.request ?? runTitle(run))}</span>
              </button>
            </th>
            <td>
              <OutcomeTag outcome={run.outcome} />
            </td>
            <td>{duration(run.duration_ms)}</td>
            <td>{spent(ofRun.get(run.id) ?? [])}</td>
            <td>{cost(run.cost_usd)}</td>
          </>
        )}
      </Breakdown>
      <Breakdown
        headings={["Agent", "Tokens", "So far", "Cost"]}
        rows={agents}
        current={agents.findIndex(([, own]) => own.includes(selected))}
      >
        {([agent, own]) => (
          <>
            <th scope="row">
              <button type="button" className="row" onClick={() => onSelect(own[0])}>
                <span className="clip">{oneLine(agent)}</span>
              </button>
            </th>
            <td>{shortCount(total(own, "total_tokens"))}</td>
            <td>{spent(own)}</td>
            <td>{cost(total(own, "cost_usd"))}</td>
          </>
        )}
      </Breakdown>
    </Board>
  );
}
