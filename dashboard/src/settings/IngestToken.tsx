import { useState } from "react";
import { useServerInfo } from "../api/queries";
import type { SettingsView } from "../api/types";
import { Command } from "../connect/Command";
import { Callout, Refusal } from "../ui/Callout";
import { Confirm } from "../ui/Confirm";
import { SecretTag } from "./SecretTag";
import { useGenerateToken, useSaveSettings } from "./saving";

export function IngestToken({ settings }: { settings: SettingsView }) {
  const token = settings.ingest_token;
  const [draft, setDraft] = useState("");
  const [replacement, setReplacement] = useState<{ apply: () => void } | null>(null);
  const save = useSaveSettings();
  const generate = useGenerateToken();
  const withoutToken = useServerInfo().data?.admin_token_required
    ? "agents need a named token or the admin token"
    : "anyone who reaches this server can send runs";

  function store(ingest_token: string | null) {
    generate.reset();
    save.mutate({ ingest_token }, { onSuccess: () => setDraft("") });
  }

  function makeOne() {
    save.reset();
    generate.mutate();
  }

  const replace = (apply: () => void) => (token.is_set ? setReplacement({ apply }) : apply());

  return (
    <section className="panel stack" aria-label="Ingest token">
      <div className="row">
        <h2>Ingest token</h2>
        <SecretTag secret={token} variable="AGENT_INGEST_TOKEN" />
      </div>
      <p className="muted">
        Agents send it as a bearer token. It lets them record, not read. Without one, {withoutToken}.
      </p>
      <form
        className="row wrap"
        onSubmit={(event) => {
          event.preventDefault();
          replace(() => store(draft.trim()));
        }}
      >
        <input
          className="grow"
          type="password"
          autoComplete="new-password"
          aria-label="New ingest token"
          placeholder="A token of your own"
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
        />
        <button type="submit" className="button" disabled={!draft.trim()}>
          Set
        </button>
        <button type="button" className="button" onClick={() => replace(makeOne)}>
          Generate
        </button>
        {token.source === "settings" && (
          <button type="button" className="button" onClick={() => store(null)}>
            Clear
          </button>
        )}
      </form>
      <Refusal error={save.error ?? generate.error} />
      {generate.data && (
        <>
          <Command code={generate.data.token} label="Copy the token" />
          <Callout tone="info">Copy this token now. It is not shown again.</Callout>
        </>
      )}
      {replacement && (
        <Confirm
          title="Replace the ingest token?"
          action="Replace"
          onClose={() => setReplacement(null)}
          onConfirm={() => {
            replacement.apply();
            setReplacement(null);
          }}
        >
          <p>Agents that send the current one will be refused.</p>
        </Confirm>
      )}
    </section>
  );
}
