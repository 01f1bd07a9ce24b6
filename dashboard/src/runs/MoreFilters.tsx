import type { SubmitEvent } from "react";
import type { Params } from "../api/client";
import { useFacets, useRules } from "../api/queries";
import type { Facets } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { plural } from "../ui/format";
import { timeIn } from "../ui/localTime";
import { TimeFields } from "../ui/TimeRange";
import { setParams, useParams } from "../ui/useParams";
import { METADATA, TEXT_FILTERS } from "./filterNames";
import { described } from "./wording";

export function MoreFilters({ onClose }: { onClose: () => void }) {
  const params = useParams();
  const facets = useFacets().data;
  const rules = new Set([...(useRules().data?.rules.map(({ name }) => name) ?? []), params.rule]);

  function apply(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    setParams(filtersOf(new FormData(event.currentTarget)));
    onClose();
  }

  return (
    <Dialog title="More filters" wide onClose={onClose}>
      <form className="stack roomy" onSubmit={apply}>
        <div className="more-filters">
          <TimeFields />
          <label className="field">
            Outcome
            <select name="outcome" defaultValue={params.outcome}>
              <option value="">Any</option>
              <option value="success">Task done</option>
              <option value="failure">Task not done</option>
            </select>
          </label>
          <label className="field">
            Counts as
            <select name="passed" defaultValue={params.passed}>
              <option value="">Either</option>
              <option value="true">A success</option>
              <option value="false">A failure</option>
            </select>
          </label>
          <label className="field">
            Flag
            <select name="flagged" defaultValue={params.flagged}>
              <option value="">Flagged or not</option>
              {["any", "breach", "unusual"].map((kind) => (
                <option key={kind} value={kind}>
                  {described("flagged", kind)}
                </option>
              ))}
            </select>
          </label>
          <label className="field">
            Breaks the rule
            <select name="rule" defaultValue={params.rule}>
              <option value="">Any or none</option>
              {[...rules].map(
                (name) =>
                  name && (
                    <option key={name} value={name}>
                      {name}
                    </option>
                  ),
              )}
            </select>
          </label>
          {Object.entries(TEXT_FILTERS).map(([name, label]) => (
            <label key={name} className="field">
              {label}
              <input type="text" name={name} list={`known-${name}`} autoComplete="off" defaultValue={params[name]} />
              <datalist id={`known-${name}`}>
                {facets?.[name as keyof Facets]?.map(({ value, runs }) => (
                  <option key={value} value={value} label={plural(runs, "run")} />
                ))}
              </datalist>
            </label>
          ))}
          <label className="field">
            Metadata key
            <input type="text" name="key" placeholder="Such as task_id" />
          </label>
          <label className="field">
            Its value
            <input type="text" name="value" />
          </label>
        </div>
        <div className="row">
          <label className="check grow">
            <input type="checkbox" name="all" value="true" defaultChecked={params.all === "true"} />
            Show traces with no agent
          </label>
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" className="button primary">
            Apply
          </button>
        </div>
      </form>
    </Dialog>
  );
}

function filtersOf(form: FormData): Params {
  const text = (name: string) => String(form.get(name) ?? "").trim();
  const filters: Params = { since: timeIn(form, "since"), until: timeIn(form, "until"), cursor: null };
  for (const name of [...Object.keys(TEXT_FILTERS), "outcome", "passed", "flagged", "rule", "all"])
    filters[name] = text(name);
  if (filters.since || filters.until) filters.last = null;
  if (text("key")) filters[METADATA + text("key")] = text("value");
  return filters;
}
