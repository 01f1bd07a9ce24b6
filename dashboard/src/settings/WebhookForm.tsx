import { type SubmitEvent, useState } from "react";
import type { SettingsView } from "../api/types";
import { Callout, Refusal } from "../ui/Callout";
import { SecretTag } from "./SecretTag";
import { useSaveSettings } from "./saving";

export function WebhookForm({ settings }: { settings: SettingsView }) {
  const saved = settings.tool_webhook_url ?? "";
  const [url, setUrl] = useState(saved);
  const [key, setKey] = useState("");
  const save = useSaveSettings();
  const hasKey = settings.tool_webhook_key.is_set;
  const isMoved = url.trim() !== saved;
  const isEdited = isMoved || key !== "";

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const changes = { tool_webhook_url: url.trim() || null, tool_webhook_key: key.trim() || undefined };
    save.mutate(changes, { onSuccess: () => setKey("") });
  }

  return (
    <form className="panel stack" aria-label="Tool webhook" onSubmit={submit}>
      <h2>Tool webhook</h2>
      <p className="muted">
        It answers a fork's tool calls that no recording does. It gets a POST of{" "}
        <code>{"{name, arguments, tool_call_id, fork_id, run_id, forked_from}"}</code> and answers{" "}
        <code>{"{result}"}</code> or <code>{"{error}"}</code>. Each sample calls it, so point it at tools that are safe
        to run many times.
      </p>
      <div className="columns">
        <label className="field">
          Webhook URL
          <input type="text" value={url} onChange={(event) => setUrl(event.target.value)} />
        </label>
        <label className="field">
          <span className="row">
            Bearer key <SecretTag secret={settings.tool_webhook_key} />
          </span>
          <input
            type="password"
            autoComplete="new-password"
            placeholder={hasKey ? "Type a new key to replace it" : ""}
            value={key}
            onChange={(event) => setKey(event.target.value)}
          />
        </label>
      </div>
      {isMoved && hasKey && !key && (
        <Callout tone="info">A new URL clears the saved key. Type the key again to use it there.</Callout>
      )}
      <Refusal error={save.error} />
      <div className="row">
        <button type="submit" className="button primary" disabled={!isEdited || save.isPending}>
          Save the webhook
        </button>
        {hasKey && (
          <button type="button" className="button" onClick={() => save.mutate({ tool_webhook_key: null })}>
            Remove its key
          </button>
        )}
        <span className="muted" role="status">
          {save.isSuccess && !isEdited && "Saved"}
        </span>
      </div>
    </form>
  );
}
