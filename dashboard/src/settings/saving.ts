import { useMutation } from "@tanstack/react-query";
import { cache } from "../api/cache";
import { send } from "../api/client";
import type { IndexState, SettingsView } from "../api/types";

/** Null clears a setting; one that is left out stays as it is. */
export type SettingChanges = Partial<Record<TextSetting, string | null>>;
export type TextSetting = "ingest_token" | `model_${"url" | "name" | "key"}` | `tool_webhook_${"url" | "key"}`;
type Changes = SettingChanges | Partial<Omit<SettingsView, TextSetting>>;

export function useSaveSettings() {
  return useMutation({
    mutationFn: (changes: Changes) => send("PATCH", "/api/settings", changes),
    onSuccess: refresh,
  });
}

export function useGenerateToken() {
  return useMutation({
    mutationFn: () => send<{ token: string }>("POST", "/api/settings/ingest-token"),
    onSuccess: refresh,
  });
}

export function useReindex() {
  return useMutation({
    mutationFn: () => send<IndexState>("POST", "/api/reindex"),
    onSuccess: (state) => cache.setQueryData(["reindex"], state),
  });
}

function refresh() {
  return Promise.all(["settings", "server", "reindex"].map((key) => cache.invalidateQueries({ queryKey: [key] })));
}
