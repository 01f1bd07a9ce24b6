import { withParams } from "../api/client";
import type { Hit } from "../api/types";
import { KINDS, KindBadge } from "../review/Kinds";
import { annotationLink } from "../review/links";
import { Ago } from "../ui/Ago";
import { Status, StepIcon } from "../ui/Badges";
import { oneLine, shortId } from "../ui/format";
import { runLink } from "../ui/links";
import { Paged } from "../ui/Paged";

/** The query goes along, so that the run's page can mark it too. */
export function hitLink({ run_id, step_id, annotation }: Hit, q: string): string {
  if (annotation) return annotationLink({ ...annotation, run_id, step_id }, { q });
  return withParams(runLink(run_id), { step: step_id, q });
}

export const hitKey = (hit: Hit) => hit.annotation?.id ?? hit.step_id ?? hit.run_id;

export function HitSummary({ hit }: { hit: Hit }) {
  const time = hit.annotation?.created_at ?? hit.started_at;
  return (
    <>
      <div className="row">
        {hit.annotation ? <KindBadge kind={hit.annotation.kind} /> : <StepIcon type={hit.step_type ?? "event"} />}
        <strong className="clip">{oneLine(titleOf(hit))}</strong>
        <span className="clip muted grow">
          <Place hit={hit} />
        </span>
        <Status status={hit.run_status} />
        {hit.run_outcome === "failure" && hit.run_status !== "failed" && <span className="tag red">task not done</span>}
        {time && (
          <span className="muted">
            <Ago time={time} />
          </span>
        )}
      </div>
      <p className="snippet">
        <Paged items={hit.snippet_parts} size={Infinity}>
          {({ text, match }) => (match ? <mark>{text}</mark> : text)}
        </Paged>
      </p>
    </>
  );
}

function titleOf({ annotation, step_name }: Hit): string {
  if (!annotation) return step_name ?? "The run itself";
  return KINDS[annotation.kind] + (annotation.author ? ` by ${annotation.author}` : "");
}

function Place({ hit }: { hit: Hit }) {
  if (hit.annotation?.session_id) return `on the session ${oneLine(hit.annotation.session_id)}`;
  const annotated = hit.step_id ? `on ${oneLine(hit.step_name ?? "a step")} in` : "on";
  return (
    <>
      {hit.annotation ? annotated : "in"} {oneLine(hit.agent ?? hit.run_name ?? "")}{" "}
      <span className="mono">{shortId(hit.run_id)}</span>
    </>
  );
}
