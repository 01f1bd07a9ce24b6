import type { Timeline } from "../api/timeline";
import type { Step } from "../api/types";

export function NarrationView(_props: {
  timeline: Timeline;
  steps: Step[];
  selected: Step;
  onSelect: (step: Step) => void;
}) {
  return null;
}
