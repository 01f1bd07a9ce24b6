import { type ReactNode, use } from "react";
import type { FullStep } from "../api/types";
import { holds, Sought } from "../payload/sought";
import { ValueCard } from "../payload/ValueCard";

export function InputOutput({ step, belowInput }: { step: FullStep; belowInput?: ReactNode }) {
  const isTool = step.type === "tool_call" || step.type === "tool_result";
  const isEmpty = step.input === null && step.output === null;
  const sought = use(Sought);
  const isHitElsewhere = holds(step.metadata, sought) && !holds([step.input, step.output], sought);
  const showsAttributes = (isEmpty || isHitElsewhere) && Object.keys(step.metadata).length > 0;
  return (
    <>
      {step.input !== null && <ValueCard title={isTool ? "Arguments" : "Input"} value={step.input} />}
      {belowInput}
      {step.output !== null && <ValueCard title={isTool ? "Result" : "Output"} value={step.output} />}
      {isEmpty && <p className="muted">No input or output was recorded for this step.</p>}
      {showsAttributes && <ValueCard title="Attributes" value={step.metadata} />}
    </>
  );
}
