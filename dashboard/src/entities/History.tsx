import type { Step } from "../api/types";
import { StepLink } from "../step/StepLink";
import { StepIcon } from "../ui/Badges";
import { oneLine } from "../ui/format";
import { Paged } from "../ui/Paged";
import type { Moment } from "./moment";
import type { EntityEvent, EntityHistory } from "./queries";
import { ACTION_TONES, confidenceText, nameOf } from "./words";

const MOST_EVENTS_OF_A_STEP = 8;

type Props = { history: EntityHistory; steps: Map<string, Step>; moment: Moment };

/** Each step that dealt with the entity, and what it did. */
export function History({ history, steps, moment }: Props) {
  const byStep = new Map(history.events.map(({ step_id }): [string, EntityEvent[]] => [step_id, []]));
  for (const event of history.events) byStep.get(event.step_id)?.push(event);
  const nameById = (id: string) => nameOf(moment.entities.get(id) ?? { id, label: null });

  function detailOf({ entity_id: from, to, relation, confidence }: EntityEvent): string {
    if (to === null) return confidence === null ? "" : confidenceText(confidence);
    const verb = oneLine(relation ?? "");
    return from === history.entity.id ? `${verb} → ${nameById(to)}` : `${verb} ← ${nameById(from)}`;
  }

  return (
    <section className="panel entity-rows" aria-label="Steps">
      <h2 className="eyebrow">Steps</h2>
      <Paged items={[...byStep]}>
        {([stepId, events]) => {
          const step = steps.get(stepId);
          return (
            <article className="row">
              <StepLink className="row entity-step" to={stepId}>
                {step && <StepIcon type={step.type} failed={step.status === "error"} />}
                <strong className="clip">{oneLine(step?.name ?? "A step")}</strong>
                {step?.agent && <span className="clip muted">{oneLine(step.agent)}</span>}
              </StepLink>
              <div className="row wrap grow">
                <Paged items={events} size={MOST_EVENTS_OF_A_STEP}>
                  {(event) => (
                    <span className="row entity-deed">
                      <span className={`tag ${ACTION_TONES[event.action]}`}>
                        {event.action === "deleted" && event.to !== null ? "unlinked" : event.action}
                      </span>{" "}
                      <span className="clip">{detailOf(event)}</span>
                    </span>
                  )}
                </Paged>
              </div>
              <StepLink to={stepId} params={{ view: "lineage" }} title="Where this step's values came from">
                Lineage
              </StepLink>
            </article>
          );
        }}
      </Paged>
    </section>
  );
}
