/** The prompts, agents, models and tools of an overview. */

import { asText } from "../api/json";
import type { Timeline } from "../api/timeline";
import type { Answer, Step, StepType } from "../api/types";
import { LongText } from "../payload/LongText";
import { StepLink } from "../step/StepLink";
import { StepIcon } from "../ui/Badges";
import { CopyButton } from "../ui/CopyButton";
import { cost, oneLine, plural, shortCount } from "../ui/format";
import { RecentLink } from "../ui/RecentLink";
import { Listing } from "./Listing";

export function Prompts({ prompts }: { prompts: Answer<"PromptUse">[] }) {
  return (
    <Listing title="System prompts" items={prompts} ifNone="None was recorded.">
      {({ text, fingerprint, agents, calls, first_step_id }) => (
        <article className="stack">
          <header className="row">
            <strong className="clip">{oneLine(agents.join(", "))}</strong>
            <code className="muted clip if-wide">{fingerprint}</code>
            <span className="tag plain">{plural(calls, "call")}</span>
            {first_step_id && (
              <StepLink className="button small push" to={first_step_id} params={{ text: "verbatim" }}>
                Verbatim, in its first call
              </StepLink>
            )}
            <CopyButton label="Copy the prompt" text={() => text} />
          </header>
          <p className="prompt-text">
            <LongText text={text} limit={700} />
          </p>
        </article>
      )}
    </Listing>
  );
}

export function Agents({ agents, timeline, steps }: { agents: string[]; timeline: Timeline; steps: Step[] }) {
  const owners = new Map(timeline.runs.map((run) => [run.id, run.agent]));
  const withRuns = new Set(owners.values());
  return (
    <Listing title="Agents" items={agents} ifNone="None is named.">
      {(agent) => {
        const own = steps.filter((step) => !step.plumbing && (step.agent ?? owners.get(step.run_id)) === agent);
        return (
          <div className="row">
            <Name type="sub_agent" name={agent} stepId={own[0]?.id} />
            {withRuns.has(agent) && <RecentLink agent={agent} brief />}
            <span className="tag plain push">{plural(own.length, "step")}</span>
          </div>
        );
      }}
    </Listing>
  );
}

export function Models({ models }: { models: Answer<"ModelUse">[] }) {
  return (
    <Listing title="Models" items={models} ifNone="None was called.">
      {(model) => {
        const settings = Object.entries(model.settings).map(([name, value]) => `${name} ${oneLine(asText(value))}`);
        return (
          <div>
            <div className="row">
              <Name type="llm_call" name={model.name} stepId={model.first_step_id} />
              <Calls {...model} />
              {model.total_tokens !== null && (
                <span className="tag plain">{shortCount(model.total_tokens)} tokens</span>
              )}
              {model.cost_usd !== null && <span className="tag plain">{cost(model.cost_usd)}</span>}
            </div>
            <p className="clip muted use-note">{oneLine(settings.join(" · "))}</p>
          </div>
        );
      }}
    </Listing>
  );
}

export function Tools({ tools }: { tools: Answer<"ToolUse">[] }) {
  const calledFirst = tools.toSorted((one, other) => Number(other.calls > 0) - Number(one.calls > 0));
  return (
    <Listing title="Tools" items={calledFirst} ifNone="None was offered or called.">
      {(tool) => (
        <div>
          <div className="row">
            <Name type="tool_call" name={tool.name} stepId={tool.first_step_id} />
            {tool.calls > 0 ? <Calls {...tool} /> : <span className="tag plain push">offered, never called</span>}
          </div>
          <p className="clip muted use-note">{oneLine(tool.description ?? "")}</p>
        </div>
      )}
    </Listing>
  );
}

function Name({ type, name, stepId }: { type: StepType; name: string; stepId: string | null | undefined }) {
  return (
    <>
      <StepIcon type={type} />
      <strong className="clip">
        {stepId ? (
          <StepLink to={stepId} title="Go to its first step">
            {oneLine(name)}
          </StepLink>
        ) : (
          oneLine(name)
        )}
      </strong>
    </>
  );
}

function Calls({ calls, errors }: { calls: number; errors: number }) {
  return (
    <>
      {errors > 0 && <span className="tag red">{plural(errors, "error")}</span>}
      <span className="tag plain push">{plural(calls, "call")}</span>
    </>
  );
}
