/** The address of an insights page holds run filters, and the page's own choices. */

import { useMemo } from "react";
import { AND, type Params, valuesOf } from "../api/client";
import { filtersIn } from "../runs/filterNames";
import { runsLink } from "../ui/links";
import { useParams } from "../ui/useParams";

export const CHOICES = ["group_by", "a", "b", "of", "lines", "task_key", "change", "kind", "errors_cursor", "edit"];

export function useFilters(): Params {
  const params = useParams();
  return useMemo(() => filtersIn(params, CHOICES), [params]);
}

/** Gives the link to the page's runs that also meet `added`. */
export function useRunsLink(): (added?: Params) => string {
  const filters = useFilters();
  return (added = {}) => {
    const lacks = new Set([...valuesOf(filters.lacks), ...valuesOf(added.lacks)]);
    return runsLink({ ...filters, ...added, lacks: [...lacks].join(AND), ...(added.since && { last: null }) });
  };
}
