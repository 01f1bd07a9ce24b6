import { useState } from "react";
import { Link, useLocation } from "wouter";
import { withParams } from "../api/client";
import { timelineOf } from "../api/timeline";
import type { Run } from "../api/types";
import { ReviewButtons } from "../review/ReviewButtons";
import { ExportButton } from "../share/ExportButton";
import { Mishaps, Status } from "../ui/Badges";
import { Stale } from "../ui/Callout";
import { Figures, tokenFigures } from "../ui/Figures";
import { cost, count, duration, moment, oneLine, runTitle, shortId } from "../ui/format";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { useKeys } from "../ui/useKeys";
import { CompareWith } from "./CompareWith";
import { DeleteRun } from "./DeleteRun";
import { Outcome } from "./Outcome";
import { RunDetails } from "./RunDetails";
import { RunWarnings } from "./RunWarnings";

const NEAREST = "Compare with the nearest passing run";

export function RunHeader({ run, staleBecause }: { run: Run; staleBecause: Error | null }) {
  const [dialog, setDialog] = useState<"compare" | "details" | "delete" | null>(null);
  const close = () => setDialog(null);
  const [, navigate] = useLocation();
  const nearest = withParams("/diff", { b: run.id });
  useKeys({ n: () => navigate(nearest), c: () => setDialog("compare"), i: () => setDialog("details") });

  const wentWrong = run.status === "failed" || run.outcome === "failure" || run.error_count > 0;
  return (
    <header className="run-header">
      <div className="row">
        <h1 className="clip">{runTitle(run)}</h1>
        <Status status={run.status} />
        <Mishaps run={run} />
        <span className="muted mono if-wide">{shortId(run.id)}</span>
        <Link
          className={`button push ${wentWrong ? "primary" : ""}`}
          href={nearest}
          aria-label={NEAREST}
          title={`${NEAREST} (n)`}
        >
          <Icon name="compare" />
          <span className="if-wide">{NEAREST}</span>
          <span className="if-narrow">Nearest passing run</span>
        </Link>
        <button
          type="button"
          className="button"
          title="Compare with a run that you choose (c)"
          onClick={() => setDialog("compare")}
        >
          Compare with…
        </button>
        <ReviewButtons timeline={timelineOf(run)} />
        <ExportButton timeline={timelineOf(run)} />
        <IconButton icon="info" label="About this run" shortcut="i" onClick={() => setDialog("details")} />
        <IconButton icon="trash" label="Delete this run" onClick={() => setDialog("delete")} />
      </div>
      <div className="row">
        <div className="stack grow summary">
          {" "}
          <dl className="story">
            <Line label="Request" text={run.request} />
            <Line label="Answer" text={run.output} />
            <Line label="Error" text={run.error} className="danger" />
          </dl>
          <Figures figures={figuresOf(run)} />
        </div>
        <Outcome run={run} />
      </div>
      <RunWarnings run={run} />
      <Stale error={staleBecause} />
      {dialog === "compare" && <CompareWith run={run} onClose={close} />}
      {dialog === "details" && <RunDetails run={run} onClose={close} />}
      {dialog === "delete" && <DeleteRun run={run} onClose={close} />}
    </header>
  );
}

function figuresOf(run: Run) {
  const hasTimes = run.started_at !== null;
  const hasTokens = run.total_tokens !== null;
  const lacking = [!hasTimes && "times", !hasTokens && run.llm_calls > 0 && "token counts"].filter(Boolean);
  const tokens = run.input_tokens === null ? { Tokens: count(run.total_tokens) } : tokenFigures(run);
  return {
    ...(hasTimes && { Started: moment(run.started_at), Duration: duration(run.duration_ms) }),
    "Model calls": count(run.llm_calls),
    "Tool calls": count(run.tool_calls),
    ...(hasTokens && { ...tokens, Cost: cost(run.cost_usd) }),
    "Not recorded": lacking.join(", ") || undefined,
  };
}

function Line({ label, text, className = "" }: { label: string; text: string | null; className?: string }) {
  if (!text) return null;
  return (
    <>
      <dt>{label}</dt>
      <dd className={`clip ${className}`}>{oneLine(text)}</dd>
    </>
  );
}
