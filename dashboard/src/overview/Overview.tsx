import "./overview.css";
import type { ReactNode } from "react";
import { type Timeline, useOfTimeline } from "../api/timeline";
import type { Answer, Step } from "../api/types";
import { LongText } from "../payload/LongText";
import { Warnings } from "../ui/Callout";
import { CopyButton } from "../ui/CopyButton";
import { Pending } from "../ui/States";
import { RunList } from "./RunList";
import { Agents, Models, Prompts, Tools } from "./Uses";

/** What a run or session was for, and how it was set up. Each item leads to the first step that used it. */
export function Overview({ timeline, steps }: { timeline: Timeline; steps: Step[] }) {
  const query = useOfTimeline<Answer<"Overview">>(timeline, "/overview");
  const overview = query.data;
  if (!overview) return <Pending query={query} />;
  const { purpose, command, scenario, fingerprint } = overview;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section className="overview" aria-label="Overview" tabIndex={0}>
      <div className="page">
        <Warnings notices={overview.warnings} />
        <dl className="panel overview-facts">
          <Fact label="Purpose">
            {purpose ? <LongText text={purpose} limit={600} /> : <span className="muted">Not recorded</span>}{" "}
            {purpose && !overview.purpose_declared && (
              <span className="tag" title="No purpose is declared in the run's metadata">
                the first request
              </span>
            )}
          </Fact>
          {scenario && (
            <Fact label="Scenario">
              <LongText text={scenario} limit={600} />
            </Fact>
          )}
          {command && (
            <Fact label="Command">
              <code>
                <LongText text={command} limit={600} />
              </code>
              <CopyButton label="Copy the command" text={() => command} />
            </Fact>
          )}
          {fingerprint && (
            <Fact label="Fingerprint">
              <code>{fingerprint}</code>
              <CopyButton label="Copy the fingerprint" text={() => fingerprint} />
              <span className="muted">
                The same for the same system prompts, models, settings and tool definitions.
              </span>
            </Fact>
          )}
        </dl>
        {timeline.kind === "session" && <RunList timeline={timeline} steps={steps} />}
        <div className="overview-columns">
          <Prompts prompts={overview.prompts} />
          <div className="stack roomy">
            <Agents agents={overview.agents} timeline={timeline} steps={steps} />
            <Models models={overview.models} />
            <Tools tools={overview.tools} />
          </div>
        </div>
      </div>
    </section>
  );
}

function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <>
      <dt className="muted">{label}</dt>
      <dd>{children}</dd>
    </>
  );
}
