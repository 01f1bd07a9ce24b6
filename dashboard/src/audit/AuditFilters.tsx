import { type SubmitEvent, useRef, useState } from "react";
import { Link } from "wouter";
import { FilterChips } from "../runs/FilterChips";
import { Choice } from "../ui/Choice";
import { Dialog } from "../ui/Dialog";
import { SelectFilter, TextFilter } from "../ui/Filters";
import { auditLink } from "../ui/links";
import { timeIn } from "../ui/localTime";
import { TimeFields, TimeRange } from "../ui/TimeRange";
import { useKeys } from "../ui/useKeys";
import { setParams, useParams } from "../ui/useParams";
import { ACTIONS } from "./entries";

const WHICH: [string, string][] = [
  ["", "All"],
  ["true", "Refused"],
];

export function AuditFilters({ isFiltered }: { isFiltered: boolean }) {
  const { q = "", actor = "", refused = "" } = useParams();
  const [picksTimes, setPicksTimes] = useState(false);
  const text = useRef<HTMLInputElement>(null);
  useKeys({ f: () => text.current?.select() });
  return (
    <div className="row wrap run-filters">
      <h1 className="page-title">Audit</h1>
      <Choice
        label="Which entries"
        options={WHICH}
        value={refused}
        onChange={(refused) => setParams({ refused, cursor: null })}
      />
      <TextFilter
        ref={text}
        aria-label="Filter by text"
        placeholder="Filter by text"
        value={q}
        onSettle={(q) => setParams({ q, within: null, cursor: null })}
      />
      <TextFilter
        aria-label="Who"
        placeholder="Who (exact name)"
        value={actor}
        onSettle={(actor) => setParams({ actor, cursor: null })}
      />
      <SelectFilter name="action" label="Action" any="Any action" options={Object.entries(ACTIONS)} />
      <TimeRange onCustom={() => setPicksTimes(true)} />
      <FilterChips except={["q", "actor", "refused", "action", "last", "within"]} />
      {isFiltered && (
        <Link className="button quiet" href={auditLink()}>
          Clear filters
        </Link>
      )}
      {picksTimes && <TimesDialog onClose={() => setPicksTimes(false)} />}
    </div>
  );
}

function TimesDialog({ onClose }: { onClose: () => void }) {
  function apply(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    setParams({ since: timeIn(form, "since"), until: timeIn(form, "until"), last: null, cursor: null });
    onClose();
  }

  return (
    <Dialog title="Time range" onClose={onClose}>
      <form className="stack roomy" onSubmit={apply}>
        <TimeFields />
        <button type="submit" className="button primary push">
          Apply
        </button>
      </form>
    </Dialog>
  );
}
