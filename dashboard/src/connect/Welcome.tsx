import { Link } from "wouter";
import { Needs } from "../access/Needs";
import { useIngestHealth, useRuns } from "../api/queries";
import { ImportButton } from "../import/Importer";
import { Callout } from "../ui/Callout";
import { Icon } from "../ui/Icon";
import { runsLink } from "../ui/links";
import { Command } from "./Command";
import { Connect } from "./Connect";

export function Welcome() {
  const hasOtherTraces = Boolean(useRuns({ all: "true", limit: 1 }).data?.runs.length);
  const losses = useIngestHealth().data?.losses;
  const refusal = losses?.find(({ kind, transport }) => kind === "refused" && transport !== "import");
  return (
    <div className="welcome stack roomy">
      <header className="stack">
        <span className="status running">
          <Icon name="running" /> Listening
        </span>
        <h1>Waiting for your first run</h1>
        <p className="muted">It will appear here as it arrives.</p>
      </header>
      {hasOtherTraces && (
        <Callout tone="info">
          Traces are arriving, but none has a model call, a tool call or an agent in it. Check that your model library
          is instrumented, or <Link href={runsLink({ all: "true" })}>look at those traces</Link>.
        </Callout>
      )}
      {refusal && (
        <Callout tone="warning">
          <p>A sender was refused: {refusal.reason}</p>
          <Link href="/settings#health">See what was received and refused</Link>
        </Callout>
      )}
      <Needs permission="ingest" to="connect an agent or import files">
        <section className="panel stack">
          <h2>Connect your agent</h2>
          <Connect />
        </section>
        <section className="panel row roomy">
          <div className="stack grow">
            <h2>Or bring the files that you have</h2>
            <p className="muted">
              OTLP, Tempo and Jaeger exports, chat transcripts and action logs, gzipped or not. Drop them on any page.
            </p>
          </div>
          <ImportButton>Choose files</ImportButton>
        </section>
        <section className="panel stack">
          <h2>Or try the demo</h2>
          <Command code="agent-debugger demo" />
          <p className="muted">
            Records passing and failing runs of a small agent. Its model is scripted, so it needs no key. In a clone,
            run <code>make demo</code>.
          </p>
        </section>
      </Needs>
    </div>
  );
}
