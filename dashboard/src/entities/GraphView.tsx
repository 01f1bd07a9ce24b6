import type { Timeline } from "../api/timeline";
import type { Step } from "../api/types";

export function GraphView(_props: { timeline: Timeline; selected: Step }) {
  return null;
}
