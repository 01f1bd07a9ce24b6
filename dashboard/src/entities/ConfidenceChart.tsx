import type { Step } from "../api/types";
import { StepLink } from "../step/StepLink";
import { oneLine } from "../ui/format";
import type { EntityHistory } from "./queries";
import { confidenceText } from "./words";

const MOST_DOTS = 200;
/** The share of the width that a dot's label needs. */
const LABEL_ROOM = 6;

/** Confidence along the whole timeline. It holds until the next judgement, so the line goes in stairs. */
export function ConfidenceChart({ history, steps }: { history: EntityHistory; steps: Map<string, Step> }) {
  const own = history.events.filter((event) => event.entity_id === history.entity.id && event.to === null);
  const rated = own.flatMap(({ confidence, ...event }) => (confidence === null ? [] : { ...event, confidence }));
  if (rated.length === 0) return null;

  const top = rated.reduce((most, { confidence }) => Math.max(most, confidence), 1);
  const across = (index: number) => (100 * index) / Math.max(1, steps.size - 1, own.at(-1)?.index ?? 0);
  const down = (confidence: number) => 100 - (100 * confidence) / top;
  const strokes = [];
  let isDrawing = false;
  for (const { action, index, confidence } of own) {
    if (isDrawing) strokes.push(`H${across(index)}`);
    if (action === "deleted") isDrawing = false;
    else if (confidence !== null) {
      strokes.push(`${isDrawing ? "L" : "M"}${across(index)} ${down(confidence)}`);
      isDrawing = true;
    }
  }
  if (isDrawing) strokes.push("H100");

  return (
    <section className="panel stack" aria-label="Confidence over time">
      <h2 className="eyebrow">Confidence over time</h2>
      <div className="confidence-chart" data-top={confidenceText(top)}>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          <path d={strokes.join("")} />
        </svg>
        {rated.length <= MOST_DOTS &&
          rated.map(({ step_id: stepId, index, confidence }, position) => {
            const next = rated[position + 1];
            const label = `${confidenceText(confidence)} at ${oneLine(steps.get(stepId)?.name ?? "a step")}`;
            return (
              <StepLink
                // biome-ignore lint/suspicious/noArrayIndexKey: one step may judge twice, and events do not move
                key={position}
                to={stepId}
                title={label}
                aria-label={label}
                style={{ left: `${across(index)}%`, top: `${down(confidence)}%` }}
              >
                {(!next || across(next.index - index) > LABEL_ROOM) && <b>{confidenceText(confidence)}</b>}
              </StepLink>
            );
          })}
      </div>
      <p className="row muted confidence-axis">
        first step <span className="push">last step</span>
      </p>
    </section>
  );
}
