import { Link } from "wouter";
import type { Answer } from "../../api/types";
import { METADATA } from "../../runs/filterNames";
import { count, oneLine, UNKNOWN } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { diffLink, runLink } from "../../ui/links";
import { useRunsLink } from "../address";

type Task = Answer<"Task">;

export const CHANGES: Record<Task["change"], [label: string, tone: string, meaning: string]> = {
  regressed: ["Regressed", "red", "It passed in A, and failed in B"],
  fixed: ["Fixed", "green", "It failed in A, and passed in B"],
  flaky: ["Flaky", "amber", "It both passed and failed within one batch"],
  failing: ["Still failing", "", "It failed in both"],
  passing: ["Still passing", "", "It passed in both"],
  undecided: ["Undecided", "", "One batch has no finished run of it"],
  only_a: ["Only in A", "", "B has no run of it"],
  only_b: ["Only in B", "", "A has no run of it"],
};

export function TaskTable({ tasks, task_key, a, b }: Answer<"Batches">) {
  const link = useRunsLink();
  return (
    <div className="sheet">
      <table className="tasks">
        <thead>
          <tr>
            <th className="verdict">Change</th>
            <th className="task clip">{oneLine(task_key)}</th>
            <th>Request</th>
            <th className="trials">In A</th>
            <th className="trials">In B</th>
            <th className="action">
              <span className="unseen">Opens</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {tasks.map((task) => {
            const [label, tone, meaning] = CHANGES[task.change];
            const own = { [METADATA + task_key]: task.key };
            const onlyRun = runLink(task.b.latest_run_id ?? task.a.latest_run_id ?? "");
            return (
              <tr key={task.key}>
                <td>
                  <span className={`tag ${tone}`} title={meaning}>
                    {label.toLowerCase().replace(/ [ab]$/, (side) => side.toUpperCase())}
                  </span>
                </td>
                <td>
                  <Link className="row-link clip" href={task.diff ? diffLink(...task.diff) : onlyRun} data-row>
                    {oneLine(task.key) || '""'}
                  </Link>
                </td>
                <td className="clip muted">{oneLine(task.b.request ?? task.a.request ?? UNKNOWN)}</td>
                <Trials trials={task.a} all={link({ ...a.filter, ...own })} />
                <Trials trials={task.b} all={link({ ...b.filter, ...own })} />
                <td className="number">
                  <span className="button small" aria-hidden>
                    {task.diff && <Icon name="compare" />} {task.diff ? "Diff" : "Open"}
                  </span>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function Trials({ trials: { runs, passed, failed, latest_run_id }, all }: { trials: Task["a"]; all: string }) {
  if (!latest_run_id) return <td className="muted">no run</td>;
  const status = passed && failed ? "paused" : passed ? "completed" : failed ? "failed" : "incomplete";
  const ofOne = passed ? "passed" : failed ? "failed" : "not over";
  return (
    <td>
      <Link href={runs === 1 ? runLink(latest_run_id) : all} tabIndex={-1}>
        <span className={`status ${status}`}>
          <Icon name={status === "paused" ? "warning" : status} />
          {runs === 1 || passed + failed === 0 ? ofOne : `${count(passed)} of ${count(passed + failed)} passed`}
        </span>
      </Link>
    </td>
  );
}
