import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { send } from "../../api/client";
import type { Answer } from "../../api/types";
import { pauseInTyping } from "../../api/typing";

/** What `redact` would replace in the text or, for null, in the latest runs. */
export function usePreview(redact: string[], text: string | null) {
  return useQuery({
    queryKey: ["redaction preview", redact, text],
    queryFn: async ({ signal }) => {
      await pauseInTyping(signal);
      return send<Answer<"RedactionPreview">>("POST", "/api/settings/redaction/preview", { redact, text });
    },
    enabled: redact.length > 0,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
}
