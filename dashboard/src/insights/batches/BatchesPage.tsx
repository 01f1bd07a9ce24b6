import "./batches.css";
import { Link } from "wouter";
import { hasStatus } from "../../api/client";
import type { Answer } from "../../api/types";
import { METADATA, nameOf } from "../../runs/filterNames";
import { Stale } from "../../ui/Callout";
import { Choice } from "../../ui/Choice";
import { cost, count, oneLine, plural } from "../../ui/format";
import { Pager } from "../../ui/Pager";
import { Empty, Pending } from "../../ui/States";
import { setParams, useParams } from "../../ui/useParams";
import { useRunsLink } from "../address";
import { percent, rateRange } from "../amounts";
import { GroupBy, Labelled, PairChooser } from "../Choosers";
import { Frame } from "../Frame";
import { Assumed, NoComparison, NoRuns } from "../Notes";
import { type Group, useCounted, useDimensions, useStats } from "../queries";
import { CHANGES, TaskTable } from "./TaskTable";
import { useSplit } from "./useSplit";

type Batches = Answer<"Batches">;

const PAGE_SIZE = 100;

export default function BatchesPage() {
  const { group_by, a, b, task_key, change, cursor } = useParams();
  const split = useSplit(group_by);
  const groupBy = group_by ?? split.data;
  const stats = useStats(groupBy, { enabled: groupBy !== undefined });
  const keys = useDimensions().data?.dimensions.map(({ name }) => name.slice(METADATA.length));
  const hasTwo = (stats.data?.groups.filter(({ key }) => key).length ?? 0) > 1;
  const query = useCounted<Batches>(
    "batches",
    { group_by: groupBy, a, b, task_key, change, cursor, limit: PAGE_SIZE },
    { enabled: hasTwo && !stats.isPlaceholderData && Boolean(keys?.length) },
  );
  const batches = hasTwo ? query.data : undefined;
  const taskKey = task_key ?? batches?.task_key ?? "";

  function body() {
    if (!groupBy || !stats.data || !keys) return <Pending query={split.error ? split : stats} />;
    if (stats.data.total.runs === 0) return <NoRuns />;
    if (keys.length === 0) return <HowTo title="No run here names its task" />;
    if (!hasTwo) return <HowTo title={`These runs do not differ in “${oneLine(nameOf(groupBy))}”`} />;
    if (batches) return <Changes batches={batches} staleBecause={query.error} />;
    const lacksKey = !task_key && (hasStatus(query.error, 400) || hasStatus(query.error, 422));
    return lacksKey ? <HowTo title="Choose the key that names a task" /> : <NoComparison query={query} />;
  }

  return (
    <Frame title="Batches" isBehind={batches && query.isPlaceholderData}>
      {groupBy && (
        <div className="row wrap">
          <GroupBy label="Told apart by" value={groupBy} />
          <PairChooser groups={stats.data?.groups ?? []} a={a ?? batches?.a.key} b={b ?? batches?.b.key} />
          <Labelled
            label="Task key"
            value={taskKey}
            onChange={(event) => setParams({ task_key: event.target.value, cursor: null })}
          >
            {!keys?.includes(taskKey) && <option value={taskKey}>{taskKey || "Choose…"}</option>}
            {keys?.map((key) => (
              <option key={key} value={key}>
                {oneLine(key)}
              </option>
            ))}
          </Labelled>
        </div>
      )}
      {body()}
    </Frame>
  );
}

function HowTo({ title }: { title: string }) {
  return (
    <Empty icon="compare" title={title}>
      <p>
        Two batches are the same tasks run twice, such as last night's evaluation and tonight's. Give each run metadata
        for its task, such as <code>task_id</code>, and a version or metadata such as <code>batch</code> that tells the
        batches apart.
      </p>
    </Empty>
  );
}

function Changes({ batches, staleBecause }: { batches: Batches; staleBecause: Error | null }) {
  const { change = "" } = useParams();
  const { counts, worse, better, p_value, runs_without_task } = batches;
  const tone = p_value === null || p_value >= 0.05 ? "" : worse > better ? "red" : "green";
  const total = Object.values(counts).reduce((sum, each) => sum + each, 0);
  const options = Object.entries(CHANGES)
    .filter(([name]) => counts[name] || name === change)
    .map(([name, [label]]): [string, string] => [name, `${label} ${count(counts[name] ?? 0)}`]);
  return (
    <>
      <Stale error={staleBecause} />
      <section className={`panel batch-summary ${tone}`} aria-label="Summary">
        <div>
          <h2>{batches.summary}</h2>
          <p className="muted note">
            From A to B, the pass rate fell for {plural(worse, "task")} and rose for {count(better)}.{" "}
            {runs_without_task > 0 && `Left out: ${plural(runs_without_task, "run")} with no task.`}
          </p>
        </div>
        <Batch name="A" group={batches.a} />
        <Batch name="B" group={batches.b} />
      </section>
      <section className="stack" aria-label="Tasks">
        <Choice
          label="Which tasks"
          options={[["", `All ${count(total)}`], ...options]}
          value={change}
          onChange={(next) => setParams({ change: next, cursor: null })}
        />
        <TaskTable {...batches} />
        <Pager noun="task" shown={batches.tasks.length} next={batches.next_cursor} />
      </section>
    </>
  );
}

function Batch({ name, group }: { name: string; group: Group }) {
  const link = useRunsLink();
  return (
    <div className="batch">
      <div className="clip">
        <span className="tag">{name}</span> <strong>{oneLine(group.key ?? "")}</strong>
      </div>
      {group.success_rate !== null && (
        <div>
          <Link href={link({ ...group.filter, passed: "true" })}>{percent(group.success_rate)} passed</Link>{" "}
          <span className="muted note">{rateRange(group.success_interval ?? [])}</span>
        </div>
      )}
      <p className="muted note">
        <Link href={link(group.filter)}>{plural(group.runs, "run")}</Link>
        {group.cost_usd !== null && `, ${cost(group.cost_usd)}`}.{" "}
        <Assumed runs={group.assumed_successes} among={group.filter} />
      </p>
    </div>
  );
}
