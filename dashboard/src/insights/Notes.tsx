/** What the insights pages say beside their figures, or in their place. */

import type { UseQueryResult } from "@tanstack/react-query";
import { Link } from "wouter";
import { ApiError, type Params } from "../api/client";
import { plural } from "../ui/format";
import { BackToRuns, Empty, Pending } from "../ui/States";
import { useFilters, useRunsLink } from "./address";

export function Assumed({ runs, among }: { runs: number; among?: Params }) {
  const link = useRunsLink();
  if (runs === 0) return null;
  return (
    <>
      <Link href={link({ ...among, status: "completed", lacks: "outcome" })}>{plural(runs, "completed run")}</Link>{" "}
      {runs === 1 ? "has no outcome, and is taken as a success." : "have no outcome, and are taken as successes."}{" "}
    </>
  );
}

export function NoRuns() {
  const isFiltered = Object.keys(useFilters()).length > 0;
  return (
    <Empty icon="search" title={isFiltered ? "No run matches" : "No runs yet"}>
      <p>{isFiltered ? "Remove a filter, or widen the time range." : "Connect an agent, or import a file."}</p>
      {!isFiltered && <BackToRuns />}
    </Empty>
  );
}

/** For a comparison with no answer. A refusal means that other choices are needed, and is no fault. */
export function NoComparison({ query }: { query: UseQueryResult }) {
  const { error } = query;
  if (!(error instanceof ApiError && error.status && error.status < 500)) return <Pending query={query} />;
  return (
    <Empty icon="compare" title="Nothing to compare">
      <p role="alert">{error.message}</p>
    </Empty>
  );
}
