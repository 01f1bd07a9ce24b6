import { useRef } from "react";
import type { Run, Step } from "../api/types";
import { IS_RECORDING } from "../share/recording";
import { TextFilter } from "../ui/Filters";
import { useKeys } from "../ui/useKeys";
import { setParams, useParams } from "../ui/useParams";
import { LONGEST_PHRASE } from "./queries";
import { Trails } from "./Trail";

export function LineageView({ run, step }: { run: Run; step: Step }) {
  const { trace = "" } = useParams();
  const field = useRef<HTMLInputElement>(null);
  useKeys({ f: () => field.current?.select() });
  const phrase = IS_RECORDING ? "" : trace.trim();
  const isModelCall = step.type === "llm_call";
  const ifNone = isModelCall
    ? "No tool call, number, code or path is recorded in this call's output."
    : "Nothing that this step was given is recorded.";
  return (
    <>
      {!IS_RECORDING && (
        <TextFilter
          ref={field}
          aria-label="Trace a phrase"
          placeholder="Type a phrase to trace, or select one in the step"
          maxLength={LONGEST_PHRASE}
          value={trace}
          onSettle={(text) => setParams({ trace: text })}
        >
          <kbd>f</kbd>
        </TextFilter>
      )}
      <div className="row">
        <h3 className="eyebrow grow">
          {phrase ? "The phrase" : isModelCall ? "Values in its output" : "Values that it was given"}
        </h3>
        {phrase && (
          <button type="button" className="more" onClick={() => setParams({ trace: null })}>
            Back to the step's own values
          </button>
        )}
      </div>
      <Trails key={phrase} run={run} stepId={step.id} phrase={phrase} ifNone={ifNone} />
    </>
  );
}
