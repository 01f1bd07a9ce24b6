import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { get } from "../../api/client";
import { runPath, useServerInfo } from "../../api/queries";
import type { NearestPassing } from "../../api/types";
import { Card } from "../../ui/Card";
import { shortId } from "../../ui/format";
import { flipped } from "../values";
import type { TrialProps } from "./trial";

const NUMBERS = {
  samples: { label: "Samples", min: 1, max: 200 },
  max_cost_usd: { label: "Spend at most, $", min: 0, step: "any" },
  max_steps: { label: "Calls per sample", min: 1, max: 1000 },
  max_differences: { label: "Differences", min: 1, max: 50 },
  concurrency: { label: "Calls at once", min: 1, max: 16 },
  timeout_seconds: { label: "Time-out, s", min: 1, max: 3600 },
};

type NumberProps = TrialProps & { name: keyof typeof NUMBERS; usual?: number };

export function NumberField({ trial, onChange, name, usual }: NumberProps) {
  const { label, ...bounds } = NUMBERS[name];
  return (
    <label>
      {label}
      <input
        type="number"
        {...bounds}
        placeholder={String(usual ?? "default")}
        value={trial[name]}
        onChange={(event) => onChange({ [name]: event.target.value })}
      />
    </label>
  );
}

/** For an endpoint that does not serve the recorded model. It holds for the controls too, so it is no edit. */
export function ServedModel({ trial, onChange, recorded }: TrialProps & { recorded: string | null }) {
  const configured = useServerInfo().data?.model_name;
  return (
    <>
      <label title="For an endpoint that does not serve the recorded model. Controls use it too.">
        Run on model
        <input
          type="text"
          placeholder={recorded ?? "as recorded"}
          value={trial.model}
          onChange={(event) => onChange({ model: event.target.value })}
        />
      </label>
      {configured && configured !== (trial.model || recorded) && (
        <button type="button" className="more" onClick={() => onChange({ model: configured })}>
          Use {configured}, the configured model
        </button>
      )}
    </>
  );
}

/** A blame has the passing run's results already, so it gives no `runId`. */
export function Options({ runId, ...props }: TrialProps & { runId?: string }) {
  const { trial, onChange } = props;
  const hasWebhook = useServerInfo().data?.has_tool_webhook;
  return (
    <>
      <fieldset className="trial-fields">
        <legend className="eyebrow">A tool call with no recorded result</legend>
        {runId && <OtherResults runId={runId} {...props} />}
        {hasWebhook ? (
          <label className="check">
            <input type="checkbox" checked={trial.webhook} onChange={() => onChange({ webhook: !trial.webhook })} />
            Goes to the tool webhook
          </label>
        ) : (
          <p className="muted">
            {runId ? "Otherwise it waits for you" : "It ends the sample"}. A{" "}
            <Link href="/settings#webhook">tool webhook</Link> could answer it.
          </p>
        )}
      </fieldset>
      <Card title="Limits" preview="Cost, calls, time, the user's turns">
        <div className="trial-fields">
          <NumberField name="max_cost_usd" usual={5} {...props} />
          <NumberField name="max_steps" usual={runId ? 25 : undefined} {...props} />
          {!runId && <NumberField name="max_differences" usual={12} {...props} />}
          <NumberField name="concurrency" {...props} />
          <NumberField name="timeout_seconds" {...props} />
          <label className="check" title="Gives the user's recorded messages in turn, whatever the model answers">
            <input
              type="checkbox"
              checked={trial.replay_user}
              onChange={() => onChange({ replay_user: !trial.replay_user })}
            />
            Replay the user's later messages
          </label>
        </div>
      </Card>
    </>
  );
}

function OtherResults({ runId, trial, onChange }: TrialProps & { runId: string }) {
  const nearest = useQuery({
    queryKey: ["nearest for a fork", runId],
    queryFn: ({ signal }) => get<NearestPassing>(`${runPath(runId)}/nearest-passing`, signal),
  }).data?.run?.id;
  const offered = new Set([...(nearest ? [nearest] : []), ...trial.results_from]);
  return [...offered].map((id) => (
    <label key={id} className="check" title={`Run ${id}`}>
      <input
        type="checkbox"
        checked={trial.results_from.includes(id)}
        onChange={() => onChange({ results_from: flipped(trial.results_from, id) })}
      />
      Is looked up in {id === nearest ? "the nearest passing run" : `run ${shortId(id)}`}
    </label>
  ));
}
