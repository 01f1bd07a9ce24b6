import { SourceLink } from "../lineage/Origin";
import { MATCHES } from "../lineage/wording";
import { LongText } from "../payload/LongText";
import { StepLink } from "../step/StepLink";
import { Callout } from "../ui/Callout";
import { Paged } from "../ui/Paged";
import type { EntityHistory } from "./queries";

/** The text that an entity stands on, and where that text first appeared. */
export function SourceText({ history }: { history: EntityHistory }) {
  const { source_text: declared, source, inferred, events, entity } = history;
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
          <p className="row">
            <span className="muted entity-sought">Its {sought} comes</span> <SourceLink source={source} />
          </p>
          <p className="entity-excerpt">
            <Paged items={source.excerpt}>{({ text, match }) => (match ? <mark>{text}</mark> : text)}</Paged>
          </p>
          {source.match !== "same" && <p className="muted">{MATCHES[source.match]}</p>}
        </>
      )}
      {!source && wasSought && (
        <Callout tone="warning">
          Its {sought} was not found in any earlier message, tool result or document.{" "}
          <StepLink to={proposal.step_id} params={{ view: "lineage" }}>
            See the lineage of the step that proposed it
          </StepLink>
          .
        </Callout>
      )}
    </section>
  );
}
