import { Link } from "wouter";
import { useStepLink } from "../api/timeline";
import type { Answer } from "../api/types";
import { LongText } from "../payload/LongText";
import { Callout } from "../ui/Callout";
import { oneLine } from "../ui/format";
import type { EntityHistory } from "./queries";

type Source = Answer<"Source">;

const KINDS: Record<Source["kind"], string> = {
  user_message: "a user's message to",
  system_prompt: "the system prompt of",
  tool_definition: "a tool's definition given to",
  tool_result: "a tool's result, at",
  document: "a document, at",
  memory: "a memory record, at",
  sub_agent: "the answer of the sub-agent",
  event: "the event",
};

/** The text that an entity stands on, and where that text first appeared. */
export function SourceText({ history }: { history: EntityHistory }) {
  const { source_text: declared, source, inferred, events, entity } = history;
  const stepLink = useStepLink();
  const proposal = events.find((event) => event.entity_id === entity.id && event.action === "proposed");
  const sought = inferred ? "id" : declared === null ? "label" : "text";
  const wasSought = proposal && (inferred || declared !== null || proposal.label !== null);
  return (
    <section className="panel stack" aria-label="Source text">
      <h2 className="eyebrow">Source text</h2>
      {declared === null ? (
        !inferred && (
          <p className="muted">
            The agent declared none. A change can carry it as <code>source_text</code>.
          </p>
        )
      ) : (
        <blockquote>
          <LongText text={declared} limit={1000} />
        </blockquote>
      )}
      {source && (
        <>
          <p>
            <span className={`tag ${source.attribution === "exact" ? "green" : "amber"}`}>{source.attribution}</span>{" "}
            Its {sought} first appeared in {KINDS[source.kind]}{" "}
            <Link href={stepLink(source.step_id)}>{oneLine(source.step_name)}</Link>
            {source.attribution === "heuristic" && ", though not as a sure match"}:
          </p>
          <p className="entity-excerpt">
            {/* biome-ignore lint/suspicious/noArrayIndexKey: the pieces of one text do not move */}
            {source.excerpt.map(({ text, match }, position) => (match ? <mark key={position}>{text}</mark> : text))}
          </p>
        </>
      )}
      {!source && wasSought && (
        <Callout tone="warning">
          Its {sought} was not found in any earlier message, tool result or document.{" "}
          <Link href={stepLink(proposal.step_id, { view: "lineage" })}>
            See the lineage of the step that proposed it
          </Link>
          .
        </Callout>
      )}
    </section>
  );
}
