import { type ReactNode, useRef, useState } from "react";
import { Link, useLocation } from "wouter";
import { withParams } from "../api/client";
import { useFacets } from "../api/queries";
import { Choice } from "../ui/Choice";
import { SelectFilter, TextFilter } from "../ui/Filters";
import { count, RUN_STATUSES } from "../ui/format";
import { RecentLink } from "../ui/RecentLink";
import { TimeRange } from "../ui/TimeRange";
import { useKeys } from "../ui/useKeys";
import { setParams, useParams } from "../ui/useParams";
import { FilterChips } from "./FilterChips";
import { filtersIn } from "./filterNames";
import { MoreFilters } from "./MoreFilters";

const WHICH = { "": {}, problems: { problems: "true" }, flagged: { flagged: "any" } };

/** `children` are the controls of `ownFilters`, which then need no chips. `choices` in the address are no filters. */
type Props = { title: string; ownFilters?: string[]; choices?: string[]; actions?: ReactNode; children?: ReactNode };

export function RunFilters({ title, ownFilters = [], choices = [], actions, children }: Props) {
  const [path] = useLocation();
  const params = useParams();
  const text = useRef<HTMLInputElement>(null);
  const [showsMore, setShowsMore] = useState(false);
  const agents = useFacets().data?.agent ?? [];
  const filters = filtersIn(params, choices);
  const cleared = Object.fromEntries(Object.keys(filters).map((name) => [name, null]));
  useKeys({ f: () => text.current?.select() });

  return (
    <>
      <div className="row wrap run-filters">
        <h1 className="page-title">{title}</h1>
        <Choice
          label="Which runs"
          options={[
            ["", "All"],
            ["problems", "Problems"],
            ["flagged", "Flagged"],
          ]}
          value={params.problems === "true" ? "problems" : params.flagged || params.rule ? "flagged" : ""}
          onChange={(which) => setParams({ problems: null, flagged: null, rule: null, cursor: null, ...WHICH[which] })}
        />
        <TextFilter
          ref={text}
          aria-label="Filter by text"
          placeholder="Filter by text"
          value={params.q ?? ""}
          onSettle={(q) => setParams({ q, cursor: null })}
        />
        {children}
        <SelectFilter name="status" label="Status" any="Any status" options={Object.entries(RUN_STATUSES)} />
        <SelectFilter
          name="agent"
          label="Agent"
          any="Any agent"
          options={agents.map(({ value, runs }) => [value, `${value} (${count(runs)})`])}
        />
        <TimeRange onCustom={() => setShowsMore(true)} />
        <button type="button" className="button" onClick={() => setShowsMore(true)}>
          More filters
        </button>
        <FilterChips except={["q", "status", "agent", "problems", "last", ...ownFilters, ...choices]} />
        {Object.keys(filters).length > 0 && (
          <Link className="button quiet" href={withParams(path, { ...params, ...cleared, cursor: null })}>
            Clear filters
          </Link>
        )}
        {choices.length === 0 && <RecentLink agent={params.agent} />}
        {actions}
      </div>
      {showsMore && <MoreFilters onClose={() => setShowsMore(false)} />}
    </>
  );
}
