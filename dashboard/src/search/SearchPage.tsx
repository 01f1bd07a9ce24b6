import "./search.css";
import { useRef } from "react";
import { Link } from "wouter";
import { useHits } from "../api/queries";
import { FilterChips } from "../runs/FilterChips";
import { Stale } from "../ui/Callout";
import { SelectFilter, TextFilter } from "../ui/Filters";
import { ROW_KEYS } from "../ui/focusRow";
import { count, RUN_STATUSES, STEP_TYPES } from "../ui/format";
import { Pending } from "../ui/States";
import { useKeys } from "../ui/useKeys";
import { setParams, useParams } from "../ui/useParams";
import { useTitle } from "../ui/useTitle";
import { HitSummary, hitKey, hitLink } from "./HitSummary";
import { Syntax } from "./Syntax";

export function SearchPage() {
  const { q = "" } = useParams();
  const query = q.trim();
  const text = useRef<HTMLInputElement>(null);
  useTitle(query ? `${query} · Search` : "Search");
  useKeys({ ...ROW_KEYS, f: () => text.current?.select() });
  return (
    <div className="page medium">
      <div className="row wrap">
        <h1 className="page-title">Search</h1>
        <div className="grow">
          <TextFilter ref={text} aria-label="Search for" value={q} onSettle={(q) => setParams({ q })} />
        </div>
        <SelectFilter name="type" label="Step type" any="Any step" options={Object.entries(STEP_TYPES)} />
        <SelectFilter name="status" label="Run status" any="Any run" options={Object.entries(RUN_STATUSES)} />
      </div>
      <FilterChips except={["q", "type", "status"]} />
      {query ? <Results query={query} /> : <Syntax title="Search everything that your agents said and did" />}
    </div>
  );
}

function Results({ query }: { query: string }) {
  const results = useHits(useParams());
  if (!results.data) return <Pending query={results} />;
  const hits = results.data.pages.flatMap((page) => page.hits);
  if (hits.length === 0 && !results.hasNextPage) return <Syntax title="Nothing matches" />;
  return (
    <>
      <Stale error={results.error} />
      <ul className="hits" aria-label="Results">
        {hits.map((hit) => (
          <li key={hitKey(hit)}>
            <Link className="hit" href={hitLink(hit, query)} data-row>
              <HitSummary hit={hit} />
            </Link>
          </li>
        ))}
      </ul>
      <div className="row">
        <span className="muted grow" role="status">
          {count(hits.length)} {hits.length === 1 ? "match" : "matches"} {results.hasNextPage && "so far"}
        </span>
        {results.hasNextPage && (
          <button
            type="button"
            className="button"
            disabled={results.isFetching}
            onClick={() => results.fetchNextPage()}
          >
            Show more
          </button>
        )}
      </div>
    </>
  );
}
