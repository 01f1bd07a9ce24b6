import "../forks.css";
import "./result.css";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { useMay } from "../../access/roles";
import { hasStatus } from "../../api/client";
import { Callout, Refusal, Stale, Warnings } from "../../ui/Callout";
import { Card } from "../../ui/Card";
import { ROW_KEYS } from "../../ui/focusRow";
import { oneLine, plural } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { IconButton } from "../../ui/IconButton";
import { blameLink, diffLink, forkEditorLink, stepLink } from "../../ui/links";
import { Pending } from "../../ui/States";
import { useKeys } from "../../ui/useKeys";
import { useTitle } from "../../ui/useTitle";
import { Parentage } from "../Parentage";
import { type Fork, useComparison, useFork, useForkAction, useForkDraft } from "../queries";
import { ForkStatus } from "../Standing";
import { Beside, FirstDivergence } from "./Beside";
import { DeleteFork } from "./DeleteFork";
import { EditList } from "./EditList";
import { EffectPanel, Ranking } from "./Findings";
import { PendingCalls } from "./PendingCalls";
import { Progress } from "./Progress";
import { SampleList } from "./Samples";

/** These tell what became of the samples. The other warnings were shown before the fork began. */
const OF_THE_RESULT = ["failed", "step_limit", "no_result"];

export default function ForkPage({ id }: { id: string }) {
  const fork = useFork(id);
  if (!fork.data || hasStatus(fork.error, 404)) return <Pending query={fork} />;
  return <LoadedFork fork={fork.data} staleBecause={fork.error} />;
}

function LoadedFork({ fork, staleBecause }: { fork: Fork; staleBecause: Error | null }) {
  const [, navigate] = useLocation();
  const [isDeleting, setDeleting] = useState(false);
  const comparison = useComparison(fork).data;
  const cancel = useForkAction(fork.id, "cancel");
  const mayEdit = useMay("edit");
  const isAdmin = useMay("admin");
  const { blame, status } = fork;
  const title = blame ? "Blame" : "Fork";
  const again = blame ? blameLink(fork.run_id, blame.passing_run_id) : forkEditorLink(fork.step_id, { from: fork.id });
  const answered = fork.samples.find((each) => each.arm === 0 && each.status !== "failed" && each.run_id)?.run_id;
  const sample = comparison?.arms[0]?.runs.find(({ id }) => id === answered);
  const caveats = fork.warnings.filter(({ code }) => !OF_THE_RESULT.includes(code) && code !== "check_guessed");
  useTitle(title);
  useKeys({
    ...ROW_KEYS,
    F: () => mayEdit && navigate(again),
    o: () => navigate(stepLink(fork.step_id)),
    d: () =>
      blame
        ? navigate(diffLink(blame.passing_run_id, fork.run_id))
        : answered && navigate(diffLink(fork.run_id, answered)),
  });

  return (
    <div className="page forks">
      <header className="stack">
        <div className="row">
          <h1>{title}</h1>
          {comparison ? <Parentage run={comparison.parent} stepId={fork.step_id} /> : <span className="grow" />}
          <span className="row" role="status">
            <ForkStatus status={status} />
          </span>
          {mayEdit && (status === "running" || status === "needs_tool_result") && (
            <button
              type="button"
              className="button"
              disabled={cancel.isPending}
              onClick={() => cancel.mutate(undefined)}
            >
              Cancel
            </button>
          )}
          {mayEdit && (
            <>
              <Link className="button" href={again} title="Start from the same again (Shift F)">
                <Icon name="fork" /> {blame ? "Test again" : "Fork again"}
              </Link>
              <IconButton icon="trash" label="Delete this fork" onClick={() => setDeleting(true)} />
            </>
          )}
        </div>
        <Progress fork={fork} />
      </header>
      <Stale error={staleBecause} />
      <Refusal error={cancel.error} />
      {fork.reason && status !== "needs_tool_result" && (
        <Callout tone={status === "failed" ? "error" : "warning"}>
          <p role="alert">{fork.reason}</p>
          {status === "failed" && isAdmin && <Link href="/settings#model">The model's settings</Link>}
        </Callout>
      )}
      <Warnings notices={fork.warnings.filter(({ code }) => OF_THE_RESULT.includes(code))} />
      <PendingCalls fork={fork} />
      {blame ? (
        <Ranking fork={fork} blame={blame} />
      ) : (
        <>
          {status !== "failed" && <EffectPanel fork={fork} />}
          <Edits fork={fork} />
          {comparison && answered && status !== "running" && <Beside fork={fork} comparison={comparison} />}
          {comparison && sample && status !== "running" && (
            <FirstDivergence parent={comparison.parent} sample={sample} />
          )}
        </>
      )}
      <SampleList fork={fork} comparison={comparison} />
      {caveats.length > 0 && (
        <Card title={plural(caveats.length, "caveat")} preview={oneLine(caveats[0]?.message ?? "")}>
          <Warnings notices={caveats} />
        </Card>
      )}
      {isDeleting && <DeleteFork fork={fork} onClose={() => setDeleting(false)} />}
    </div>
  );
}

function Edits({ fork }: { fork: Fork }) {
  const draft = useForkDraft(fork.step_id).data;
  const [arm] = fork.arms;
  return (
    <section className="panel stack difference" aria-label="Edits">
      <h2 className="eyebrow">Edits</h2>
      {arm && (draft ? <EditList edits={arm.edits} draft={draft} /> : <p>{arm.label}</p>)}
    </section>
  );
}
