import { useMemo } from "react";
import { useOfTimeline } from "../api/timeline";
import type { Answer, Step } from "../api/types";
import { ForceLink } from "../forks/Marks";
import { LongText } from "../payload/LongText";
import { StepIcon } from "../ui/Badges";
import { Confidence } from "../ui/Confidence";
import { oneLine } from "../ui/format";
import { Paged } from "../ui/Paged";
import { Empty, Pending } from "../ui/States";
import { Feed } from "./Feed";
import type { PerspectiveProps } from "./props";
import { RunBreak } from "./RunBreak";

type Decision = Answer<"Decision">;

const REASONING_FROM = { declared: "Reasoning", thinking: "The model's thinking", said: "Said as it acted" };

/** Each decision as a fork: what the agent did, and below it the branches that it did not take. */
export function AgentPerspective({ timeline, byId, selected, onSelect }: PerspectiveProps) {
  const query = useOfTimeline<Answer<"Decisions">>(timeline, "/decisions");
  const forks = useMemo(
    () =>
      query.data?.decisions.flatMap((decision) => {
        const step = byId.get(decision.step_id);
        return step ? [{ step, decision }] : [];
      }),
    [query.data, byId],
  );
  if (!forks) return <Pending query={query} />;
  if (forks.length === 0) {
    return (
      <Empty icon="llm_call" title="No decisions">
        <p>No model was called, and no step declares reasoning, confidence or alternatives.</p>
      </Empty>
    );
  }
  const current = forks.findLastIndex(({ step }) => step.index <= selected.index);
  return (
    <Feed label="Agent perspective" items={forks} current={current}>
      {({ step, decision }, place) => (
        <>
          {forks[place - 1]?.step.run_id !== step.run_id && <RunBreak timeline={timeline} runId={step.run_id} />}
          <Fork step={step} decision={decision} onSelect={onSelect} />
        </>
      )}
    </Feed>
  );
}

function Fork({ step, decision, onSelect }: { step: Step; decision: Decision; onSelect: (step: Step) => void }) {
  const { reasoning, reasoning_from, confidence, alternatives, unused_tools } = decision;
  return (
    <div className="decision-fork">
      <button type="button" className="row" onClick={() => onSelect(step)}>
        <StepIcon type={step.type} failed={step.status === "error"} />
        <strong className="clip">{oneLine(step.name)}</strong>
        <span className="clip muted grow">{oneLine(step.agent ?? "")}</span>
        <Confidence value={confidence} />
      </button>
      <div className="fork-body">
        {reasoning && (
          <p className="fork-reasoning">
            <span className="muted">{REASONING_FROM[reasoning_from ?? "declared"]}: </span>
            <LongText text={reasoning} limit={320} />
          </p>
        )}
        <p className="fork-branch taken">
          <span className="unseen">Taken: </span>
          <span className={`clip ${step.error ? "danger" : ""}`}>
            {oneLine(step.error ?? (step.gist || step.name))}
          </span>
        </p>
        <Paged items={alternatives} size={6}>
          {({ label, reason, confidence }, alternative) => (
            <p className="fork-branch">
              <span className="grow text">
                <span className="tag">not taken</span>{" "}
                <ForceLink step={step} course={{ alternative }}>
                  {oneLine(label)}
                </ForceLink>
                {reason && <span className="muted"> · {oneLine(reason)}</span>}
              </span>
              <Confidence value={confidence} />
            </p>
          )}
        </Paged>
        {alternatives.length === 0 && unused_tools.length > 0 && (
          <p className="fork-branch" title="The model was offered these. Whether it weighed them is not recorded.">
            <span className="grow muted">
              <span className="tag">offered, not chosen</span>{" "}
              <Paged items={unused_tools} size={8}>
                {(force, place) => (
                  <>
                    {place > 0 && ", "}
                    <ForceLink step={step} course={{ force }}>
                      {oneLine(force)}
                    </ForceLink>
                  </>
                )}
              </Paged>
            </span>
          </p>
        )}
      </div>
    </div>
  );
}
