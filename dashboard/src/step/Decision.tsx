import type { FullStep } from "../api/types";
import { ValueCard } from "../payload/ValueCard";
import { Figures } from "../ui/Figures";
import { StepLink } from "./StepLink";

const CARDS = {
  reasoning: "Reasoning",
  alternatives: "Alternatives",
  state: "State",
  state_patch: "State patch",
  reads: "Entities read",
  changes: "Entity changes",
} as const;

/** What the agent said about why it took the step, where it said anything. */
export function Decision({ step }: { step: FullStep }) {
  const recorded = (Object.keys(CARDS) as (keyof typeof CARDS)[]).filter((field) => step[field] !== null);
  const causes = [...new Set(step.caused_by)];
  if (recorded.length === 0 && causes.length === 0 && step.confidence === null) return null;
  return (
    <>
      <h3 className="eyebrow">Decision</h3>
      {step.confidence !== null && <Figures figures={{ Confidence: String(step.confidence) }} />}
      {causes.length > 0 && (
        <p className="row wrap">
          <span className="muted">Caused by</span>
          {causes.map((id) => (
            <StepLink key={id} className="mono" to={id}>
              step …{id.slice(-6)}
            </StepLink>
          ))}
        </p>
      )}
      {recorded.map((field) => (
        <ValueCard key={field} title={CARDS[field]} value={step[field]} />
      ))}
    </>
  );
}
