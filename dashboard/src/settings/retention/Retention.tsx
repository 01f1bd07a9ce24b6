import "./retention.css";
import { useMutation } from "@tanstack/react-query";
import { type SubmitEvent, useState } from "react";
import type { SettingsView } from "../../api/types";
import { Callout, Refusal } from "../../ui/Callout";
import { Confirm } from "../../ui/Confirm";
import { bytes, count, moment, plural } from "../../ui/format";
import { useSaveSettings } from "../saving";
import { FIELDS, isNothing, type Limits, limitsOf, type Removal, removalBy, type Typed, useRemoval } from "./limits";

export function Retention({ settings }: { settings: SettingsView }) {
  const [typed, setTyped] = useState<Typed>({});
  const limits = limitsOf(typed, settings);
  const mistaken = FIELDS.find(({ name }) => Number.isNaN(limits[name]));
  const isValid = !mistaken;
  const isEdited = FIELDS.some(({ name }) => limits[name] !== settings[name]);
  const removal = useRemoval(limits, isValid);
  const save = useSaveSettings();
  // Counted again on saving, since what is shown may be of other limits, or minutes old.
  const check = useMutation({ mutationFn: removalBy });

  function change(changes: Typed) {
    check.reset();
    save.reset();
    setTyped({ ...typed, ...changes });
  }

  function store(wanted: Limits) {
    check.reset();
    save.mutate(wanted, { onSuccess: () => setTyped({}) });
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    check.mutate(limits, { onSuccess: (found) => isNothing(found) && store(limits) });
  }

  const isOn = FIELDS.some(({ name }) => settings[name] !== null);
  const isBusy = check.isPending || save.isPending;
  return (
    <form className="panel stack" aria-label="Retention" onSubmit={submit}>
      <div className="row">
        <h2>Retention</h2>
        {isOn ? <span className="tag green">on</span> : <span className="tag">off</span>}
        {removal.data && <span className="muted push">{bytes(removal.data.stored_bytes)} stored</span>}
      </div>
      <p className="muted">
        What is past a limit is removed for good, the oldest first. A run's age counts from when its last step arrived.
        Bookmarked runs are spared.
      </p>
      {FIELDS.map(({ name, label, unit }) => (
        <label key={name} className="limit">
          {label}
          <input
            type="text"
            inputMode="decimal"
            autoComplete="off"
            placeholder="no limit"
            aria-invalid={Number.isNaN(limits[name])}
            value={typed[name] ?? settings[name] ?? ""}
            onChange={(event) => change({ [name]: event.target.value })}
          />
          <span className="muted">{unit}</span>
        </label>
      ))}
      {mistaken && (
        <p className="danger" role="alert">
          A limit is a number above zero, such as 30 or 0.5, up to {count(mistaken.most)} {mistaken.unit}. Leave it
          empty for none.
        </p>
      )}
      {isValid && isEdited && removal.data && (
        <section aria-label="What would be removed" aria-live="polite" aria-busy={removal.isFetching}>
          <Callout tone={isNothing(removal.data) ? "info" : "warning"}>
            <Removed {...removal.data} />
          </Callout>
        </section>
      )}
      <Refusal error={removal.error ?? check.error ?? save.error} />
      <div className="row">
        <button type="submit" className="button primary" disabled={!isEdited || !isValid || isBusy}>
          Save retention
        </button>
        <span className="muted" role="status">
          {isEdited ? "Not saved yet" : save.isSuccess && "Saved"}
        </span>
      </div>
      {check.data && !isNothing(check.data) && (
        <Confirm
          title="Save these limits?"
          action="Save and remove"
          onConfirm={() => store(check.variables)}
          onClose={check.reset}
        >
          <Removed {...check.data} />
          <p>This cannot be undone.</p>
        </Confirm>
      )}
    </form>
  );
}

function Removed({ runs, bytes: size, spared, auditBefore }: Removal) {
  return (
    <p>
      {runs > 0 ? (
        <>
          <strong>{plural(runs, "run")}</strong> (about {bytes(size)})
        </>
      ) : (
        "No run"
      )}{" "}
      would be removed now.
      {runs === 0 && size > 0 && ` About ${bytes(size)} of logs that have no run would.`}
      {spared > 0 && ` ${plural(spared, "bookmarked run")} would be spared.`}
      {auditBefore && ` The audit trail would lose its entries from before ${moment(auditBefore)}.`}
    </p>
  );
}
