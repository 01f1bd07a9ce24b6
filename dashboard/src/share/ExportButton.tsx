import type { Timeline } from "../api/timeline";
import type { Run } from "../api/types";

export function ExportButton(_props: { timeline: Timeline } | { pair: [Run, Run] }) {
  return null;
}
