import "./step.css";
import { useMemo } from "react";
import { useFullStep } from "../api/queries";
import type { Timeline } from "../api/timeline";
import type { Run, Step } from "../api/types";
import { ContextWindow, RawContext } from "../context/ContextWindow";
import { GraphView } from "../entities/GraphView";
import { LongText } from "../payload/LongText";
import { Verbatim } from "../payload/Prose";
import { patternOf, Sought } from "../payload/sought";
import { ValueCard } from "../payload/ValueCard";
import { Notes } from "../review/Notes";
import { StepIcon } from "../ui/Badges";
import { Callout, Warnings } from "../ui/Callout";
import { Choice } from "../ui/Choice";
import { CrashGuard } from "../ui/CrashGuard";
import { Figures, tokenFigures } from "../ui/Figures";
import { cost, duration, oneLine, STEP_TYPES } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Pending } from "../ui/States";
import { useKeys } from "../ui/useKeys";
import { setParams, useParams } from "../ui/useParams";
import { Decision } from "./Decision";
import { Details } from "./Details";
import { InputOutput } from "./InputOutput";
import { Related } from "./Related";
import { useFirstMark } from "./useFirstMark";

type View = "" | "details" | "raw" | "entities" | "notes";

export function StepPane({ timeline, run, step }: { timeline: Timeline; run: Run; step: Step }) {
  const { view: asked, q = "", text } = useParams();
  const sought = useMemo(() => patternOf(q), [q]);
  const body = useFirstMark(sought !== null);
  const verbatim = text === "verbatim";
  const toggleVerbatim = () => setParams({ text: verbatim ? null : "verbatim" });
  const view: View = asked === "details" || asked === "raw" || asked === "entities" || asked === "notes" ? asked : "";
  const show = (next: View) => setParams({ view: next });
  useKeys({ 1: () => show(""), 2: () => show("details"), 3: () => show("raw"), v: toggleVerbatim });

  const isModelCall = step.type === "llm_call";
  const showsContext = isModelCall && view === "";
  const views: [View, string][] = [
    ["", isModelCall ? "Context" : "Overview"],
    ["details", "Details"],
    ["raw", "Raw JSON"],
    ["entities", "Entities"],
    ["notes", "Notes"],
  ];
  return (
    <section className="step" aria-label="Selected step">
      <header className="pane-bar row">
        <StepIcon type={step.type} failed={step.status === "error"} />
        <h2 className="clip grow">{oneLine(step.name)}</h2>
        {sought && (
          <button
            type="button"
            className="button small sought"
            title="Stop marking these words"
            aria-label={`Stop marking ${q}`}
            onClick={() => setParams({ q: null })}
          >
            <span className="clip">{q}</span> <Icon name="close" />
          </button>
        )}
        <Choice label="View" options={views} value={view} onChange={show} />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div ref={body} className="step-body stack" tabIndex={0}>
        <Sought value={sought}>
          <Verbatim value={verbatim}>
            <div className="row step-facts">
              <Figures figures={figuresOf(run, step)} />
              {view !== "raw" && (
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
            {step.inferred && (
              <Callout tone="info">This call has no span of its own. It is inferred from the messages.</Callout>
            )}
            {!showsContext && <Warnings notices={step.warnings} />}
            <CrashGuard key={view}>
              {showsContext && <ContextWindow run={run} step={step} />}
              {isModelCall && view === "raw" && <RawContext run={run} step={step} />}
              {view === "entities" && <GraphView timeline={timeline} selected={step} />}
              {view === "notes" && <Notes timeline={timeline} step={step} />}
              {view !== "entities" && view !== "notes" && <Payloads run={run} step={step} view={view} />}
            </CrashGuard>
          </Verbatim>
        </Sought>
      </div>
    </section>
  );
}

/** What a whole run lacks, as a transcript lacks times and tokens, is said once in its header. */
function figuresOf(run: Run, step: Step) {
  const hasUsage = step.total_tokens !== null || (step.type === "llm_call" && run.total_tokens !== null);
  const time = step.duration_ms === null && run.duration_ms === null ? undefined : duration(step.duration_ms);
  return {
    Type: step.type === "llm_call" && hasUsage ? undefined : STEP_TYPES[step.type],
    Agent: step.agent && step.agent !== run.agent ? step.agent : undefined,
    Duration: step.status === "running" ? "running" : time,
    ...(hasUsage && { ...tokenFigures(step), Cost: cost(step.cost_usd) }),
  };
}

function Payloads({ run, step, view }: { run: Run; step: Step; view: View }) {
  const full = useFullStep(run, step.id);
  const isBesideContext = step.type === "llm_call" && view !== "details";
  if (!full.data) return isBesideContext ? null : <Pending query={full} />;
  if (view === "raw") return <ValueCard title="Step" value={full.data} raw />;
  if (view === "details") return <Details step={full.data} />;
  return (
    <>
      <Related step={full.data} />
      {step.type !== "llm_call" && <InputOutput step={full.data} />}
      <Decision step={full.data} />
    </>
  );
}
