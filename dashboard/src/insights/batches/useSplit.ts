import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { get, type Params } from "../../api/client";
import type { Answer } from "../../api/types";
import { useFilters } from "../address";
import { countedPath } from "../queries";

/** Words in a metadata key that names a batch, the surest first. */
const BATCH_WORDS = [
  /batch/i,
  /experiment|eval.*(run|id|name)|nightly/i,
  /commit|build|release|variant/i,
  /trial|attempt/i,
];
const OTHERWISE = ["version", "prompt_version", "model", "day"];

/** What most likely tells the batches apart, unless it is `chosen`. */
export function useSplit(chosen: string | undefined) {
  const filters = useFilters();
  return useQuery({
    queryKey: ["split", filters, chosen],
    queryFn: ({ signal }) => chosen ?? likelySplit(filters, signal),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
  });
}

async function likelySplit(filters: Params, signal: AbortSignal): Promise<string> {
  const { dimensions } = await get<Answer<"Dimensions">>(countedPath("stats/dimensions", filters), signal);
  const varied = dimensions.filter(({ values }) => values > 1).map(({ name }) => name);
  const [named] = BATCH_WORDS.flatMap((words) => varied.filter((name) => words.test(name)));
  if (named) return named;
  for (const group_by of OTHERWISE) {
    const { groups } = await get<Answer<"Stats">>(countedPath("stats", filters, { group_by, limit: 3 }), signal);
    if (groups.filter(({ key }) => key).length > 1) return group_by;
  }
  return "version";
}
