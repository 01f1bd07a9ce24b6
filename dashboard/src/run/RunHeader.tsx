import { useState } from "react";
import { Link, useLocation } from "wouter";
import { useMay } from "../access/roles";
import { timelineOf } from "../api/timeline";
import type { Run } from "../api/types";
import { WhoLooked } from "../audit/WhoLooked";
import { ForksButton, SampleBanner, StandInButton } from "../forks/Branches";
import { ReviewButtons } from "../review/ReviewButtons";
import { RunFlags } from "../runs/Flags";
import { ExportButton } from "../share/ExportButton";
import { IS_RECORDING } from "../share/recording";
import { Mishaps, OutcomeTag, Status } from "../ui/Badges";
import { Stale } from "../ui/Callout";
import { Figures, tokenFigures } from "../ui/Figures";
import { cost, count, duration, hadTrouble, moment, oneLine, runTitle, shortId } from "../ui/format";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { blameLink, nearestDiffLink, sessionLink } from "../ui/links";
import { RecentLink } from "../ui/RecentLink";
import { useKeys } from "../ui/useKeys";
import { useParams } from "../ui/useParams";
import { CompareWith } from "./CompareWith";
import { DeleteRun } from "./DeleteRun";
import { Levels } from "./Levels";
import { Outcome } from "./Outcome";
import { RunDetails } from "./RunDetails";
import { RunWarnings } from "./RunWarnings";
import { StoryLine } from "./StoryLine";

const NEAREST = "Compare with the nearest passing run";

export function RunHeader({ run, staleBecause }: { run: Run; staleBecause: Error | null }) {
  const [dialog, setDialog] = useState<"details" | "delete" | null>(null);
  const close = () => setDialog(null);
  const timeline = timelineOf(run);
  const { step } = useParams();
  const mayEdit = useMay("edit");
  const mayDelete = useMay("admin");
  useKeys({ i: () => setDialog("details") });

  return (
    <header className="run-header">
      <div className="row">
        <h1 className="clip">{runTitle(run)}</h1>
        <Status status={run.status} />
        <Mishaps run={run} />
        {!mayEdit && run.outcome === "success" && <OutcomeTag outcome={run.outcome} />}
        <span className="muted mono if-wide">{shortId(run.id)}</span>
        <span className="push" />
        {!IS_RECORDING && <NearestLink run={run} />}
        <ReviewButtons timeline={timeline} />
        <ExportButton timeline={timeline} />
        <IconButton icon="info" label="About this run" shortcut="i" onClick={() => setDialog("details")} />
        <WhoLooked timeline={timeline} />
        {mayDelete && <IconButton icon="trash" label="Delete this run" onClick={() => setDialog("delete")} />}
      </div>
      <div className="row">
        <div className="stack grow summary">
          <dl className="story">
            <StoryLine label="Request" text={run.request} />
            <StoryLine label="Answer" text={run.output} />
            <StoryLine label="Error" text={run.error} className="danger" />
          </dl>
          <Figures figures={figuresOf(run)} />
        </div>
        {mayEdit && <Outcome run={run} />}
      </div>
      {!IS_RECORDING && <SampleBanner run={run} />}
      {!IS_RECORDING && <RunFlags run={run} />}
      <RunWarnings run={run} />
      <Stale error={staleBecause} />
      <Levels timeline={timeline}>
        {!IS_RECORDING && (
          <>
            <ForksButton run={run} />
            {mayEdit && hadTrouble(run) && !run.forked_from && run.llm_calls > 0 && (
              <Link
                className="button quiet small"
                href={blameLink(run.id)}
                title="Measure which difference from the nearest passing run is the cause"
                aria-label="Test the blame"
              >
                <span className="if-wide">Test the blame</span>
                <span className="if-narrow">Blame</span>
              </Link>
            )}
            {run.llm_calls > 0 && <StandInButton run={run} />}
            <CompareButton run={run} />
          </>
        )}
        {run.session_id && !IS_RECORDING && (
          <Link className="button quiet small" href={sessionLink(run.session_id, { step })}>
            <span className="clip">In session {oneLine(run.session_id)}</span>
          </Link>
        )}
        <RecentLink agent={run.agent} />
      </Levels>
      {dialog === "details" && <RunDetails run={run} onClose={close} />}
      {dialog === "delete" && <DeleteRun run={run} onClose={close} />}
    </header>
  );
}

function NearestLink({ run }: { run: Run }) {
  const [, navigate] = useLocation();
  const nearest = nearestDiffLink(run.id);
  useKeys({ n: () => navigate(nearest) });
  return (
    <Link
      className={`button ${hadTrouble(run) ? "primary" : ""}`}
      href={nearest}
      aria-label={NEAREST}
      title={`${NEAREST} (n)`}
    >
      <Icon name="compare" />
      <span className="if-wide">{NEAREST}</span>
      <span className="if-narrow">Nearest passing run</span>
    </Link>
  );
}

function CompareButton({ run }: { run: Run }) {
  const [isOpen, setOpen] = useState(false);
  useKeys({ c: () => setOpen(true) });
  return (
    <>
      <button
        type="button"
        className="button quiet small"
        title="Compare with a run that you choose (c)"
        onClick={() => setOpen(true)}
      >
        Compare with…
      </button>
      {isOpen && <CompareWith run={run} onClose={() => setOpen(false)} />}
    </>
  );
}

function figuresOf(run: Run) {
  const hasTimes = run.started_at !== null;
  const hasTokens = run.total_tokens !== null;
  const lacking = [!hasTimes && "times", !hasTokens && run.llm_calls > 0 && "token counts"].filter(Boolean);
  const tokens = run.input_tokens === null ? { Tokens: count(run.total_tokens) } : tokenFigures(run);
  return {
    ...(hasTimes && {
      Started: moment(run.started_at),
      Duration: run.duration_ms === null ? undefined : duration(run.duration_ms),
    }),
    "Last heard": run.status === "running" || run.status === "incomplete" ? moment(run.received_at) : undefined,
    "Model calls": count(run.llm_calls),
    "Tool calls": count(run.tool_calls),
    ...(hasTokens && { ...tokens, Cost: cost(run.cost_usd) }),
    "Not recorded": lacking.join(", ") || undefined,
  };
}
