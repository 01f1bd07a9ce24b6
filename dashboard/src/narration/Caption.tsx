import type { Timeline } from "../api/timeline";
import type { Step } from "../api/types";

export function Caption(_props: { timeline: Timeline; selected: Step }) {
  return null;
}
