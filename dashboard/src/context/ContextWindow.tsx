import "./context.css";
import { use, useMemo, useState } from "react";
import { asText } from "../api/json";
import { useContextWindow, useFullStep } from "../api/queries";
import type { Context, Run, Step } from "../api/types";
import { holds, Sought } from "../payload/sought";
import { ValueCard } from "../payload/ValueCard";
import { IS_RECORDING } from "../share/recording";
import { InputOutput } from "../step/InputOutput";
import { StepLink } from "../step/StepLink";
import { Callout, Warnings } from "../ui/Callout";
import { count, oneLine, plural } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Paged } from "../ui/Paged";
import { Pending } from "../ui/States";
import { useKeys } from "../ui/useKeys";
import { MessageCard, mentions } from "./MessageCard";
import { Messages } from "./Messages";
import { RequestDialog } from "./RequestDialog";
import { Tools } from "./Tools";
import { withToolNames } from "./toolNames";
import { estimatedTotal, WindowMeter } from "./WindowMeter";

type Props = { run: Run; step: Step };

/** Everything that one model call was given, and what it answered. */
export function ContextWindow({ run, step }: Props) {
  const query = useContextWindow(run, step.id);
  const sought = use(Sought);
  const [expanded, setExpanded] = useState(false);
  const [copying, setCopying] = useState(false);
  const context = useMemo(() => query.data && withToolNames(query.data), [query.data]);
  useKeys({ r: () => setCopying(!IS_RECORDING && Boolean(context?.available)), a: () => setExpanded(!expanded) });
  if (!context) return <Pending query={query} />;

  const warnings = [...step.warnings, ...context.warnings].filter(({ message }) => message !== context.reason);
  return (
    <>
      {!context.available && (
        <Callout tone="warning">
          <strong>The context of this call is not available.</strong>
          <p>{context.reason}</p>
        </Callout>
      )}
      <Warnings notices={warnings} />
      <WindowMeter context={context} />
      <BrokenCache cause={context.cache_break} />
      <ModelSettings settings={context.settings} />
      <Tools
        tools={context.tools}
        startsOpen={holds(context.tools, sought) && !context.messages.some(({ parts }) => mentions(parts, sought))}
        estimate={{ tokens: context.tools_estimated_tokens, total: estimatedTotal(context) }}
      />
      {context.messages.length > 0 && (
        <div className="row wrap">
          <h3 className="eyebrow">{plural(context.messages.length, "message")}</h3>
          <Changes context={context} />
          <div className="row push">
            <button
              type="button"
              className="button quiet small"
              title="Shortcut: a"
              onClick={() => setExpanded(!expanded)}
            >
              {expanded ? "Fold what was kept" : "Expand all"}
            </button>
            {!IS_RECORDING && (
              <button type="button" className="button quiet small" title="Shortcut: r" onClick={() => setCopying(true)}>
                <Icon name="copy" /> Copy as a request
              </button>
            )}
          </div>
        </div>
      )}
      <Messages key={String(expanded)} context={context} expanded={expanded} />
      {(context.available || context.output.length > 0) && <h3 className="eyebrow">Output</h3>}
      <Paged items={context.output}>
        {(message) => <MessageCard message={message} note={message.finish_reason} startsOpen />}
      </Paged>
      {context.available && context.output.length === 0 && <p className="muted">No output was recorded.</p>}
      {!context.available && <UnreadPayloads run={run} step={step} />}
      {copying && <RequestDialog stepId={step.id} onClose={() => setCopying(false)} />}
    </>
  );
}

export function RawContext({ run, step }: Props) {
  const query = useContextWindow(run, step.id);
  return query.data ? <ValueCard title="Context" value={query.data} raw /> : <Pending query={query} />;
}

/** An input or output that could not be read as messages is still worth seeing. */
function UnreadPayloads({ run, step }: Props) {
  const full = useFullStep(run, step.id).data;
  return full && (full.input !== null || full.output !== null) && <InputOutput step={full} />;
}

function BrokenCache({ cause }: { cause: Context["cache_break"] }) {
  if (!cause) return null;
  const lost = cause.estimated_tokens_lost;
  return (
    <Callout tone="warning">
      <strong>This change breaks the prompt cache.</strong> {cause.summary}
      {lost > 0 && <span className="muted"> About {plural(lost, "token")} sent before cannot be reused.</span>}
    </Callout>
  );
}

function ModelSettings({ settings }: { settings: Context["settings"] }) {
  if (Object.keys(settings).length === 0) return null;
  const preview = Object.entries(settings).map(([name, value]) => `${name} ${oneLine(asText(value))}`);
  return <ValueCard title="Settings" value={settings} preview={oneLine(preview.join(" · "))} startsOpen={false} />;
}

function Changes({ context }: { context: Context }) {
  const previous = context.previous_step_id;
  if (previous === null) return <span className="muted">in the agent's first call</span>;
  const having = (change: string) => context.messages.filter((message) => message.change === change).length;
  const figures = { new: having("new"), edited: having("edited"), dropped: context.dropped.length };
  const changes = Object.entries(figures).flatMap(([change, number]) => (number ? `${count(number)} ${change}` : []));
  return (
    <span className="muted">
      {changes.join(", ") || "no change"} since <StepLink to={previous}>the previous call</StepLink>
    </span>
  );
}
