import { Link } from "wouter";
import type { Answer } from "../../api/types";
import { count, oneLine, plural, shortId } from "../../ui/format";
import { runLink } from "../../ui/links";
import { percent } from "../amounts";

type Result = Answer<"RuleResult">;

export const shareOf = ({ breaches, runs }: Result) =>
  `${count(breaches)} of ${plural(runs, "run")}${breaches > 0 ? ` (${percent(breaches / runs)})` : ""}`;

/** The latest ones. Each opens the call that broke the rule, if a call did. */
export function Breaches({ result: { examples, unknown }, most }: { result: Result; most: number }) {
  return (
    <ul className="breaches note">
      {examples.slice(0, most).map(({ run_id, step_id, agent, message }) => (
        <li key={run_id}>
          <Link className="row" href={runLink(run_id, step_id)}>
            <span className="mono">{shortId(run_id)}</span>
            <span className="clip muted">{agent && oneLine(agent)}</span>
            <span className="clip grow">{oneLine(message)}</span>
          </Link>
        </li>
      ))}
      {unknown > 0 && <li className="muted">Not known for {plural(unknown, "run")}, for lack of the figure.</li>}
    </ul>
  );
}
