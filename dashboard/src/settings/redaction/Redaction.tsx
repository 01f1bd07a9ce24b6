import "./redaction.css";
import { type SubmitEvent, useId, useState } from "react";
import { hasStatus } from "../../api/client";
import type { SettingsView } from "../../api/types";
import { Refusal } from "../../ui/Callout";
import { Choice } from "../../ui/Choice";
import { useSaveSettings } from "../saving";
import { type Choices, choicesOf, DETECTORS, redactOf } from "./choices";
import { Findings, Redacted } from "./Preview";
import { usePreview } from "./usePreview";

const SAMPLE = `I am ana@example.com, +1 415 555 0132, about order 48213.
Charge 4242 4242 4242 4242. The config says password=correct-horse-7`;
const LONGEST_SAMPLE = 100_000;
const SOURCES: ["sample" | "runs", string][] = [
  ["sample", "Sample text"],
  ["runs", "Latest runs"],
];

export function Redaction({ settings }: { settings: SettingsView }) {
  const [draft, setDraft] = useState<Choices | null>(null);
  const [source, setSource] = useState<"sample" | "runs">("sample");
  const [sample, setSample] = useState(SAMPLE);
  const save = useSaveSettings();
  const choices = draft ?? choicesOf(settings.redact);
  const redact = redactOf(choices, settings.redact);
  const preview = usePreview(redact, source === "sample" ? sample : null);
  const mistake = hasStatus(preview.error, 400) ? preview.error : null;
  const shown = redact.length > 0 ? preview.data : undefined;

  function change(changes: Partial<Choices>) {
    save.reset();
    setDraft({ ...choices, ...changes });
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    save.mutate({ redact }, { onSuccess: () => setDraft(null) });
  }

  return (
    <form className="panel stack redaction" aria-label="Redaction" onSubmit={submit}>
      <div className="row">
        <h2>Redaction</h2>
        {settings.redact.length > 0 ? <span className="tag green">on</span> : <span className="tag">off</span>}
      </div>
      <p className="muted">
        Replaces values before they are stored. Each gets the same placeholder every time, so diffs and lineage still
        work. <strong>It applies to what arrives from now on, and cannot be undone.</strong> Earlier runs stay as they
        are.
      </p>
      <Detectors chosen={choices.detectors} onChange={(detectors) => change({ detectors })} />
      <Patterns text={choices.patterns} mistake={mistake} onChange={(patterns) => change({ patterns })} />
      <section className="stack preview" aria-label="Preview" aria-busy={preview.isFetching}>
        <div className="row">
          <h3 className="eyebrow grow">Preview</h3>
          <Choice label="Preview on" options={SOURCES} value={source} onChange={setSource} />
        </div>
        {source === "sample" && (
          <textarea
            className="mono"
            aria-label="Sample text"
            spellCheck={false}
            maxLength={LONGEST_SAMPLE}
            value={sample}
            onChange={(event) => setSample(event.target.value)}
          />
        )}
        {redact.length === 0 && (
          <p className="muted">Choose a detector or write a pattern to see what it would replace.</p>
        )}
        {shown && source === "sample" && shown.text !== null && <Redacted text={shown.text} />}
        {shown && source === "runs" && shown.text === null && <Findings preview={shown} />}
        {!mistake && <Refusal error={preview.error} />}
      </section>
      {!mistake && <Refusal error={save.error} />}
      <div className="row">
        <button type="submit" className="button primary" disabled={!draft || mistake !== null || save.isPending}>
          Save redaction
        </button>
        <span className="muted" role="status">
          {draft ? "Not saved yet" : save.isSuccess && "Saved"}
        </span>
      </div>
    </form>
  );
}

function Detectors({ chosen, onChange }: { chosen: string[]; onChange: (chosen: string[]) => void }) {
  return (
    <fieldset className="explained" aria-label="Detectors">
      {Object.entries(DETECTORS).map(([name, [label, finds]]) => (
        <label key={name}>
          <input
            type="checkbox"
            checked={chosen.includes(name)}
            onChange={({ target }) =>
              onChange(target.checked ? [...chosen, name] : chosen.filter((each) => each !== name))
            }
          />
          <strong>{label}</strong> <span className="muted">{finds}</span>
        </label>
      ))}
    </fieldset>
  );
}

function Patterns({
  text,
  mistake,
  onChange,
}: {
  text: string;
  mistake: Error | null;
  onChange: (text: string) => void;
}) {
  const helpId = useId();
  return (
    <>
      <label className="field">
        Your own patterns, one on each line
        <textarea
          className="mono"
          spellCheck={false}
          wrap="off"
          aria-invalid={mistake !== null}
          aria-describedby={helpId}
          value={text}
          onChange={(event) => onChange(event.target.value)}
        />
      </label>
      <div id={helpId} className="stack">
        {mistake && (
          <p className="danger" role="alert">
            {mistake.message.replace("In `redact`, ", "")}
          </p>
        )}
        <p className="muted">
          RE2 regular expressions. If a group is named, only it is replaced: <code>{"order (?P<order>\\d+)"}</code>
        </p>
      </div>
    </>
  );
}
