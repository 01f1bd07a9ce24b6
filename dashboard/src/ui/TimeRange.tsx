import { localTime } from "./localTime";
import { setParams, useParams } from "./useParams";

const RANGES: [string, string][] = [
  ["15m", "Last 15 minutes"],
  ["1h", "Last hour"],
  ["24h", "Last 24 hours"],
  ["7d", "Last 7 days"],
  ["30d", "Last 30 days"],
];
const CUSTOM = "custom";

/** `last`, `since` and `until` in the address. `onCustom` opens a form with `TimeFields`. */
export function TimeRange({ onCustom }: { onCustom: () => void }) {
  const { last, since, until } = useParams();

  function choose(range: string) {
    if (range === CUSTOM) onCustom();
    else setParams({ last: range, since: null, until: null, cursor: null });
  }

  return (
    <select
      aria-label="Time range"
      value={last ?? (since || until ? CUSTOM : "")}
      onChange={(event) => choose(event.target.value)}
    >
      <option value="">Any time</option>
      {last && !RANGES.some(([range]) => range === last) && <option value={last}>Last {last}</option>}
      {RANGES.map(([range, label]) => (
        <option key={range} value={range}>
          {label}
        </option>
      ))}
      <option value={CUSTOM}>From, until…</option>
    </select>
  );
}

export function TimeFields() {
  const { since, until } = useParams();
  return (
    <>
      <label className="field">
        From
        <input type="datetime-local" step={1} name="since" defaultValue={localTime(since)} />
      </label>
      <label className="field">
        Until
        <input type="datetime-local" step={1} name="until" defaultValue={localTime(until)} />
      </label>
    </>
  );
}
