import { type SubmitEvent, useState } from "react";
import { EraseDialog } from "../erasure/EraseDialog";
import { type Erased, type PurgeState, usePurge, usePurgeState } from "../erasure/queries";
import { Callout, Refusal } from "../ui/Callout";
import { moment, plural } from "../ui/format";

export function Erasure() {
  return (
    <section className="panel stack" aria-label="Erasure">
      <h2>Erasure</h2>
      <p className="muted">
        Erases the runs and sessions of one of your agent's users. A single run or session is erased from its own page.
      </p>
      <EraseUser />
      <h3 className="eyebrow">On disk</h3>
      <Purge />
    </section>
  );
}

function EraseUser() {
  const [id, setId] = useState("");
  const [isAsking, setAsking] = useState(false);
  const [erased, setErased] = useState<Erased | null>(null);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    setErased(null);
    setAsking(true);
  }

  function finish(result: Erased) {
    setErased(result);
    setAsking(false);
    setId("");
  }

  return (
    <>
      <form className="row" onSubmit={submit}>
        <input
          type="text"
          className="grow"
          aria-label="User id"
          placeholder="A user's id, as it was sent"
          autoComplete="off"
          spellCheck={false}
          value={id}
          onChange={(event) => setId(event.target.value)}
        />
        <button type="submit" className="button" disabled={!id.trim()}>
          Erase…
        </button>
      </form>
      {erased && (
        <Callout tone="success">
          <p role="status">Erased {plural(erased.runs, "run")}.</p>
        </Callout>
      )}
      {isAsking && <EraseDialog kind="user" id={id.trim()} onErased={finish} onClose={() => setAsking(false)} />}
    </>
  );
}

function Purge() {
  const { data: state, error } = usePurgeState();
  const purge = usePurge();
  return (
    <>
      <div className="row">
        <p className="grow" role="status">
          {state && standingOf(state)}
        </p>
        <button
          type="button"
          className="button"
          disabled={!state?.pending || state.running || purge.isPending}
          onClick={() => purge.mutate()}
        >
          Purge now
        </button>
      </div>
      {state?.problem && <Callout tone="warning">The last purge failed. {state.problem}</Callout>}
      <Refusal error={purge.error ?? error} />
    </>
  );
}

function standingOf({ running, pending, purge_by, purged_at }: PurgeState): string {
  if (running) return "Purging erased data from the disk…";
  if (pending) return `Erased data leaves the disk by ${moment(purge_by)}.`;
  return `No erased data waits to be purged.${purged_at ? ` Last purged ${moment(purged_at)}.` : ""}`;
}
