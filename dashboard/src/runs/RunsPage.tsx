import "./runs.css";
import { useState } from "react";
import { Link } from "wouter";
import { useRuns } from "../api/queries";
import type { Run } from "../api/types";
import { Welcome } from "../connect/Welcome";
import { Stale } from "../ui/Callout";
import { ROW_KEYS } from "../ui/focusRow";
import { Icon } from "../ui/Icon";
import { statsLink } from "../ui/links";
import { Pager } from "../ui/Pager";
import { Empty, Pending } from "../ui/States";
import { useKeys } from "../ui/useKeys";
import { setParams, useParams } from "../ui/useParams";
import { useTitle } from "../ui/useTitle";
import { filtersIn, forApi, WITH_FORKS } from "./filterNames";
import { ParquetButton } from "./ParquetButton";
import { PickedBar } from "./PickedBar";
import { RunFilters } from "./RunFilters";
import { RunTable } from "./RunTable";

const PAGE_SIZE = 50;
const NO_FORKS = { forks: null, include_forks: null, fork_id: null, forked_from: null, cursor: null };

/** The address's query is the API's, so any filter of `GET /api/runs` works in a link. */
export function RunsPage() {
  const params = useParams();
  const asked = forApi(params);
  const { forks } = asked;
  const page = useRuns({ limit: PAGE_SIZE, ...asked });
  const [picked, setPicked] = useState<Run[]>([]);
  useTitle("Runs");
  useKeys(ROW_KEYS);

  function pick(run: Run) {
    const others = picked.filter(({ id }) => id !== run.id);
    setPicked(others.length < picked.length ? others : [...others.slice(-1), run]);
  }

  const isFiltered = Object.keys(params).length > 0;
  const runs = page.data?.runs;
  if (!isFiltered && !runs) return <Pending query={page} />;
  if (!isFiltered && runs?.length === 0 && !page.isPlaceholderData) {
    return (
      <div className="page narrow">
        <Stale error={page.error} />
        <Welcome />
      </div>
    );
  }
  return (
    <div className="page">
      <RunFilters
        title="Runs"
        ownFilters={forks === "true" ? [] : ["forks"]}
        actions={
          <div className="row push list-actions">
            <Link
              className="button quiet"
              href={statsLink(filtersIn(params))}
              title="Of the runs that meet these filters"
            >
              <Icon name="chart" /> Statistics
            </Link>
            <ParquetButton filters={params} />
          </div>
        }
      >
        <label className="check" title="The samples of forks are runs too">
          <input
            type="checkbox"
            checked={forks !== "false"}
            onChange={() => setParams(forks === "false" ? { forks: WITH_FORKS, cursor: null } : NO_FORKS)}
          />
          Forks
        </label>
      </RunFilters>
      {runs ? <Stale error={page.error} /> : <Pending query={page} />}
      {runs?.length === 0 && !page.isPlaceholderData && (
        <Empty icon="search" title="No run matches">
          <p>New runs that match will appear here.</p>
        </Empty>
      )}
      {runs && runs.length > 0 && (
        <>
          <RunTable runs={runs} picked={picked} onPick={pick} />
          <Pager noun="run" shown={runs.length} next={page.data?.next_cursor} />
        </>
      )}
      {picked.length > 0 && <PickedBar picked={picked} onClear={() => setPicked([])} />}
    </div>
  );
}
