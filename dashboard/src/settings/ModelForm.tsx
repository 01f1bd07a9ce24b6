import { type ChangeEvent, type SubmitEvent, useState } from "react";
import type { SettingsView } from "../api/types";
import { Callout, Refusal } from "../ui/Callout";
import { SecretTag } from "./SecretTag";
import { type SettingChanges, type TextSetting, useSaveSettings } from "./saving";

export function ModelForm({ settings }: { settings: SettingsView }) {
  const [edits, setEdits] = useState<SettingChanges>({});
  const save = useSaveSettings();
  const isEdited = Object.keys(edits).length > 0;
  const isMoved = settings.model_url !== null && (edits.model_url ?? settings.model_url).trim() !== settings.model_url;
  const losesKey = isMoved && settings.model_key.source === "settings" && !edits.model_key;

  const bind = (name: TextSetting, saved: string | null) => ({
    value: edits[name] ?? saved ?? "",
    onChange: (event: ChangeEvent<HTMLInputElement>) => setEdits({ ...edits, [name]: event.target.value }),
  });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const changes: SettingChanges = Object.fromEntries(
      Object.entries(edits).map(([name, text]) => [name, text?.trim() || null]),
    );
    // The key's field is always empty at first, so an empty one does not ask for its removal.
    save.mutate({ ...changes, model_key: changes.model_key ?? undefined }, { onSuccess: () => setEdits({}) });
  }

  return (
    <form className="panel stack" aria-label="Model" onSubmit={submit}>
      <h2>Model</h2>
      <p className="muted">
        An OpenAI-compatible endpoint, which runs forks and can write the narration. Recorded text goes to it only when
        someone asks.
      </p>
      <label className="field">
        Base URL
        <input type="text" placeholder="Such as http://localhost:11434/v1" {...bind("model_url", settings.model_url)} />
      </label>
      <div className="columns">
        <label className="field">
          Model name
          <input type="text" {...bind("model_name", settings.model_name)} />
        </label>
        <label className="field">
          <span className="row">
            API key <SecretTag secret={settings.model_key} variable="MODEL_KEY" />
          </span>
          <input
            type="password"
            autoComplete="new-password"
            placeholder={settings.model_key.is_set ? "Type a new key to replace it" : ""}
            {...bind("model_key", null)}
          />
        </label>
      </div>
      {losesKey && <Callout tone="info">A new URL clears the saved key. Type the key again to use it there.</Callout>}
      <Refusal error={save.error} />
      <div className="row">
        <button type="submit" className="button primary" disabled={!isEdited || save.isPending}>
          Save
        </button>
        {settings.model_key.source === "settings" && (
          <button type="button" className="button" onClick={() => save.mutate({ model_key: null })}>
            Remove the key
          </button>
        )}
        <span className="muted" role="status">
          {save.isSuccess && !isEdited && "Saved"}
        </span>
      </div>
    </form>
  );
}
