import { use } from "react";
import { Link } from "wouter";
import { useFullStep } from "../api/queries";
import type { Timeline } from "../api/timeline";
import type { Run, Step } from "../api/types";
import { CausesView } from "../causes/CausesView";
import { ContextWindow, RawContext } from "../context/ContextWindow";
import { ForkButton, OriginTag } from "../forks/Marks";
import { LineageView } from "../lineage/LineageView";
import { Inventions, Sources } from "../lineage/Sources";
import { LongText } from "../payload/LongText";
import { Verbatim } from "../payload/Prose";
import { Sought } from "../payload/sought";
import { ValueCard } from "../payload/ValueCard";
import { Notes } from "../review/Notes";
import { StateView } from "../state/StateView";
import { Suspicions } from "../suspects/Marks";
import { Callout, Warnings } from "../ui/Callout";
import { CrashGuard } from "../ui/CrashGuard";
import { Figures, tokenFigures } from "../ui/Figures";
import { cost, count, duration, moment, STEP_TYPES } from "../ui/format";
import { runLink } from "../ui/links";
import { Pending } from "../ui/States";
import { useKeys } from "../ui/useKeys";
import { setParams, useParams } from "../ui/useParams";
import { AfterPayload } from "./AfterPayload";
import { Decision } from "./Decision";
import { Details } from "./Details";
import { InputOutput } from "./InputOutput";
import { Related } from "./Related";
import { useFirstMark } from "./useFirstMark";
import type { View } from "./views";

type Props = { timeline: Timeline; run: Run; step: Step; view: Exclude<View, "entities"> };

export function StepBody({ timeline, run, step, view }: Props) {
  const body = useFirstMark(use(Sought) !== null);
  const verbatim = useParams().text === "verbatim";
  const toggleVerbatim = () => setParams({ text: verbatim ? null : "verbatim" });
  useKeys({ v: toggleVerbatim });

  const isAsRecorded = view === "" || view === "details" || view === "raw";
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div ref={body} className="step-body stack" tabIndex={0} data-said-in={view === "" ? step.id : undefined}>
      <Verbatim value={verbatim}>
        <div className="row step-facts">
          {timeline.kind === "session" && (
            <Link className="tag blue" href={runLink(run.id, step.id)} title="Open this run alone">
              Run {count(timeline.runs.indexOf(run) + 1)} of {count(timeline.runs.length)}
            </Link>
          )}
          <ForkButton step={step} />
          <OriginTag step={step} />
          <Figures figures={figuresOf(run, step)} />
          {(view === "" || view === "details" || view === "state") && (
            <label className="check push" title="Every recorded character, with no Markdown or JSON trees (v)">
              <input type="checkbox" checked={verbatim} onChange={toggleVerbatim} /> Verbatim
            </label>
          )}
        </div>
        {step.status === "error" && (
          <Callout tone="error">
            <LongText text={step.error ?? "This step failed, and gave no message."} limit={600} />
          </Callout>
        )}
        {view === "" && <Suspicions step={step} />}
        {step.inferred && isAsRecorded && (
          <Callout tone="info">This call has no span of its own. It is inferred from the messages.</Callout>
        )}
        {isAsRecorded && (view !== "" || step.type !== "llm_call") && <Warnings notices={step.warnings} />}
        <CrashGuard key={view}>
          <ChosenView timeline={timeline} run={run} step={step} view={view} />
        </CrashGuard>
      </Verbatim>
    </div>
  );
}

function ChosenView({ timeline, run, step, view }: Props) {
  switch (view) {
    case "state":
      return <StateView timeline={timeline} run={run} step={step} />;
    case "causes":
      return <CausesView timeline={timeline} run={run} step={step} />;
    case "lineage":
      return <LineageView run={run} step={step} />;
    case "notes":
      return <Notes timeline={timeline} step={step} />;
    default:
      return (
        <>
          {step.type === "llm_call" && view === "" && <ContextWindow run={run} step={step} />}
          {step.type === "llm_call" && view === "raw" && <RawContext run={run} step={step} />}
          <Payloads run={run} step={step} view={view} />
        </>
      );
  }
}

/** What a whole run lacks, as a transcript lacks times and tokens, is said once in its header. */
function figuresOf(run: Run, step: Step) {
  const hasUsage = step.total_tokens !== null || (step.type === "llm_call" && run.total_tokens !== null);
  const time = step.duration_ms === null && run.duration_ms === null ? undefined : duration(step.duration_ms);
  return {
    Type: step.type === "llm_call" && hasUsage ? undefined : STEP_TYPES[step.type],
    Agent: step.agent && step.agent !== run.agent ? step.agent : undefined,
    Duration: step.status === "running" ? `running since ${moment(step.started_at)}` : time,
    ...(hasUsage && { ...tokenFigures(step), Cost: cost(step.cost_usd) }),
  };
}

function Payloads({ run, step, view }: Omit<Props, "timeline">) {
  const full = useFullStep(run, step.id);
  const isModelCall = step.type === "llm_call";
  if (!full.data) return isModelCall && view !== "details" ? null : <Pending query={full} />;
  if (view === "raw") return <ValueCard title="Step" value={full.data} raw />;
  if (view === "details") return <Details step={full.data} />;

  const hasArguments = step.type === "tool_call" && full.data.input !== null;
  return (
    <>
      <Related step={full.data} />
      {hasArguments && <Inventions run={run} step={step} />}
      {isModelCall ? (
        <AfterPayload run={run} step={step}>
          <Sources run={run} step={step} />
        </AfterPayload>
      ) : (
        <InputOutput step={full.data} belowInput={hasArguments && <Sources run={run} step={step} />} />
      )}
      <Decision step={full.data} />
    </>
  );
}
