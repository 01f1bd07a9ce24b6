import type { Timeline } from "../api/timeline";
import type { Step } from "../api/types";

export function Notes(_props: { timeline: Timeline; step?: Step }) {
  return null;
}
