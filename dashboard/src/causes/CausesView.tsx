import "./causes.css";
import { stepPath, useStepPayload } from "../api/queries";
import type { Timeline } from "../api/timeline";
import type { Answer, Run, Step } from "../api/types";
import { EntityLink } from "../state/EntityLink";
import { StepLink } from "../step/StepLink";
import { StepIcon } from "../ui/Badges";
import { Warnings } from "../ui/Callout";
import { Figures } from "../ui/Figures";
import { cost, count, oneLine, shortId, UNKNOWN } from "../ui/format";
import { Paged } from "../ui/Paged";
import { RecentLink } from "../ui/RecentLink";
import { Pending } from "../ui/States";

type Cause = Answer<"Cause">;
type Direction = "Caused by" | "Caused";

/** What the other step is to this one. */
const RELATIONS: Record<Cause["relation"], Record<Direction, string>> = {
  declared: { "Caused by": "declared by the agent", Caused: "declared by the agent" },
  tool_call: { "Caused by": "asked for it", Caused: "was asked for" },
  tool_result: { "Caused by": "gave a result", Caused: "read the result" },
  link: { "Caused by": "span link", Caused: "span link" },
  sub_agent_run: { "Caused by": "started this run", Caused: "the run it started" },
  parent: { "Caused by": "its parent", Caused: "ran inside" },
  sequence: { "Caused by": "came before", Caused: "came next" },
};

export function CausesView({ timeline, run, step }: { timeline: Timeline; run: Run; step: Step }) {
  const query = useStepPayload<Answer<"Causes">>(run, `${stepPath(step.id)}/causes`);
  const causes = query.data;
  if (!causes) return <Pending query={query} />;
  const holdsMore = causes.total_tokens !== step.total_tokens || causes.total_cost_usd !== causes.cost_usd;
  return (
    <>
      <Warnings notices={causes.warnings} />
      <div className="panel stack cause-trigger">
        <strong className="text">{oneLine(causes.trigger)}</strong>
        <div className="row wrap">
          <Figures
            figures={{
              Agent: oneLine(causes.agent ?? UNKNOWN),
              "Own cost": cost(causes.cost_usd),
              "With the steps inside": holdsMore
                ? `${cost(causes.total_cost_usd)}, ${count(causes.total_tokens)} tokens`
                : undefined,
            }}
          />
          <span className="push">{causes.agent === run.agent && <RecentLink agent={run.agent} brief />}</span>
        </div>
      </div>
      <Related direction="Caused by" causes={causes.caused_by} step={step} />
      <Related direction="Caused" causes={causes.caused} step={step} />
      <div className="columns">
        <Accesses title="Read" accesses={causes.reads} timeline={timeline} />
        <Accesses title="Wrote" accesses={causes.writes} timeline={timeline} />
      </div>
    </>
  );
}

function Related({ direction, causes, step }: { direction: Direction; causes: Cause[]; step: Step }) {
  return (
    <section className="cause-group" aria-label={direction}>
      <h3 className="eyebrow">{direction}</h3>
      {causes.length === 0 && <p className="muted">No step that is recorded.</p>}
      <Paged items={causes} size={20}>
        {({ step_id, step: other, relation, attribution }) => {
          const tags = (
            <>
              <span className="tag plain">{RELATIONS[relation][direction]}</span>
              <span className={`tag ${attribution === "exact" ? "green" : ""}`}>{attribution}</span>
            </>
          );
          if (!other) {
            return (
              <div className="row cause-row">
                <span className="clip grow muted">
                  A step that is not recorded here: <code>{oneLine(step_id)}</code>
                </span>
                {tags}
              </div>
            );
          }
          return (
            <StepLink className="row cause-row" to={other.id} params={{ view: "causes" }}>
              <StepIcon type={other.type} failed={other.status === "error"} />
              <div className="grow">
                <div className="row">
                  <strong className="clip">{oneLine(other.name)}</strong>
                  {other.run_id !== step.run_id && <span className="tag blue">run {shortId(other.run_id)}</span>}
                </div>
                <div className="clip muted">{oneLine(other.error ?? other.gist)}</div>
              </div>
              {tags}
            </StepLink>
          );
        }}
      </Paged>
    </section>
  );
}

function Accesses({ title, accesses, timeline }: { title: string; accesses: Answer<"Access">[]; timeline: Timeline }) {
  return (
    <section className="cause-group" aria-label={title}>
      <h3 className="eyebrow">{title}</h3>
      {accesses.length === 0 && <p className="muted">Nothing that is recorded.</p>}
      <Paged items={accesses} size={20}>
        {({ kind, name }) => (
          <p className="row">
            <span className="tag">{kind}</span>
            <span className="clip" title={oneLine(name)}>
              {kind === "entity" ? <EntityLink timeline={timeline} id={name} /> : oneLine(name)}
            </span>
          </p>
        )}
      </Paged>
    </section>
  );
}
