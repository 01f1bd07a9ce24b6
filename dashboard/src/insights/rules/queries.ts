import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { cache } from "../../api/cache";
import { get, send } from "../../api/client";
import type { Answer } from "../../api/types";
import { pauseInTyping } from "../../api/typing";
import { useFilters } from "../address";
import { countedPath } from "../queries";
import type { Rule } from "./rule";

/** How the page's runs would fare under a rule that is not saved. */
export function usePreview(rule: Rule, enabled: boolean) {
  const filters = useFilters();
  return useQuery({
    queryKey: ["rule preview", filters, rule],
    queryFn: async ({ signal }) => {
      await pauseInTyping(signal);
      const report = await send<Answer<"CheckReport">>("POST", countedPath("check", filters), { rules: [rule] });
      return report.results[0];
    },
    enabled,
    placeholderData: keepPreviousData,
  });
}

/** Adds, replaces or removes one rule. The others are read afresh, since someone else may have changed them. */
export function useChangeRule(name: string | null | undefined, onDone: () => void) {
  return useMutation({
    mutationFn: async (rule: Rule | null) => {
      const { rules } = await get<Answer<"RuleBook">>("/api/rules");
      const place = rules.findIndex((each) => each.name === name);
      const changed = rules.toSpliced(place < 0 ? rules.length : place, 1, ...(rule ? [rule] : []));
      await send("PUT", "/api/rules", { rules: changed });
    },
    // The list first, or the rule could be opened again as it was.
    onSuccess: () => cache.invalidateQueries({ queryKey: ["counted", "check"] }).then(onDone),
  });
}
