import "./stacking.css";
import { Link } from "wouter";
import type { Run } from "../api/types";
import { Ago } from "../ui/Ago";
import { Mishaps, Status } from "../ui/Badges";
import { pressInFocusedRow } from "../ui/focusRow";
import { hadTrouble, oneLine, runTitle, shortId } from "../ui/format";
import { Icon } from "../ui/Icon";
import { nearestDiffLink, runLink } from "../ui/links";
import { useKeys } from "../ui/useKeys";
import { useParams } from "../ui/useParams";
import { type Column, columnsFor } from "./columns";
import { FlagTags } from "./Flags";
import { RunLabels } from "./RunLabels";
import { RunStory } from "./RunStory";
import { SortHeader } from "./SortHeader";

const NEAREST = "Diff against the nearest passing run";

type Props = { runs: Run[]; picked: Run[]; onPick: (run: Run) => void };

export function RunTable({ runs, picked, onPick }: Props) {
  const columns = columnsFor(runs, useParams().sort);
  useKeys({ x: () => pressInFocusedRow("input"), n: () => pressInFocusedRow("a.button") });
  return (
    <table className="runs stacks">
      <thead>
        <tr>
          <th className="pick">
            <span className="unseen">Compare</span>
          </th>
          <SortHeader by="error_count" label="Status" className="state" hint="Sort by the number of errors" />
          <th className="agent">Agent</th>
          <th className="story-cell">Request and answer</th>
          {columns.map(({ key, label, className }) => (
            <SortHeader key={key} by={key} label={label} className={`number ${className}`} />
          ))}
          <SortHeader by="started_at" label="Started" className="number when" />
        </tr>
      </thead>
      <tbody>
        {runs.map((run) => (
          <RunRow
            key={run.id}
            run={run}
            columns={columns}
            isPicked={picked.some(({ id }) => id === run.id)}
            onPick={onPick}
          />
        ))}
      </tbody>
    </table>
  );
}

type RowProps = { run: Run; columns: Column[]; isPicked: boolean; onPick: (run: Run) => void };

function RunRow({ run, columns, isPicked, onPick }: RowProps) {
  return (
    <tr className={isPicked ? "picked" : undefined}>
      <td className="pick">
        <label>
          <input type="checkbox" checked={isPicked} onChange={() => onPick(run)} />
          <span className="unseen">Compare run {shortId(run.id)}</span>
        </label>
      </td>
      <td className="state">
        <div className="state-lines">
          <Status status={run.status} />
          <Mishaps run={run} />
          <FlagTags run={run} />
        </div>
      </td>
      <td className="agent">
        <div className="row">
          <Link className="row-link clip" href={runLink(run.id)} data-row>
            {oneLine(runTitle(run))}
          </Link>
          <span className="short-id muted mono">{shortId(run.id)}</span>
        </div>
        <RunLabels run={run} />
      </td>
      <td className="story-cell">
        <div className="row">
          <RunStory run={run} />
          {hadTrouble(run) && (
            <Link className="button small" href={nearestDiffLink(run.id)} aria-label={NEAREST} title={`${NEAREST} (n)`}>
              <Icon name="compare" /> <span>Diff</span>
            </Link>
          )}
        </div>
      </td>
      {columns.map(({ key, format, className }) => (
        <td key={key} className={`number ${className}`}>
          {format(run[key])}
        </td>
      ))}
      <td className="number when muted">
        {run.started_at === null && <div title="No time was recorded. This is when it arrived.">received</div>}
        <Ago time={run.started_at ?? run.received_at} />
      </td>
    </tr>
  );
}
