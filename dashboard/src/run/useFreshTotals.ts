import { useEffect, useRef } from "react";
import { cache } from "../api/cache";
import type { Run } from "../api/types";

/** New prices and a reindex change a run although nothing has arrived for it. Its steps are then read again. */
export function useFreshTotals(...runs: Run[]): void {
  const arrival = runs.map((run) => run.received_at).join();
  const totals = runs
    .map((run) => [run.cost_usd, run.total_tokens, run.llm_calls, run.tool_calls, run.error_count])
    .join();
  const seen = useRef({ arrival, totals });

  useEffect(() => {
    if (seen.current.arrival === arrival && seen.current.totals !== totals) {
      for (const kind of ["steps", "payload", "timeline"]) cache.invalidateQueries({ queryKey: [kind] });
    }
    seen.current = { arrival, totals };
  }, [arrival, totals]);
}
