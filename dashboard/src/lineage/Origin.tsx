import "./lineage.css";
import { asText } from "../api/json";
import { StepLink } from "../step/StepLink";
import { oneLine } from "../ui/format";
import type { Source, TracedValue } from "./queries";
import { MATCHES, phraseQuery, placeOf, VERDICTS } from "./wording";

/** The path `text` is the server's for a phrase, which has no name. */
export function NamedValue({ traced: { path, value } }: { traced: TracedValue }) {
  return (
    <code className="clip">
      {path && path !== "text" && <span className="muted">{oneLine(path)}: </span>}
      {oneLine(asText(value)) || '""'}
    </code>
  );
}

/** Opens the step that the value came from, with its words marked. */
export function SourceLink({ source }: { source: Source }) {
  const matched = source.excerpt.find((part) => part.match)?.text ?? "";
  return (
    <>
      <span className="clip">
        <span className="muted">from </span>
        <StepLink to={source.step_id} params={{ q: phraseQuery(matched) }}>
          {oneLine(placeOf(source))}
        </StepLink>
      </span>
      <span className={`tag ${source.attribution === "exact" ? "green" : ""}`} title={MATCHES[source.match]}>
        {source.attribution}
      </span>
    </>
  );
}

export function Verdict({ verdict }: Pick<TracedValue, "verdict">) {
  if (verdict === "traced") return null;
  return (
    <span className={`tag ${verdict === "invented" ? "red" : ""}`} title={VERDICTS[verdict].meaning}>
      {VERDICTS[verdict].tag}
    </span>
  );
}

export function FirstSaid({ traced, here }: { traced: TracedValue; here: string }) {
  if (!traced.first_said_by) return null;
  if (traced.first_said_by === here) return <span className="muted">First said in this call.</span>;
  return (
    <StepLink to={traced.first_said_by} params={{ q: phraseQuery(asText(traced.value)) }}>
      The call that first said it
    </StepLink>
  );
}
