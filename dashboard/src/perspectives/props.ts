import type { Timeline } from "../api/timeline";
import type { Step } from "../api/types";
import type { StepsById } from "../run/tree";

/** `steps` are all of the timeline's, and `shown` those that the player stops on. */
export type PerspectiveProps = {
  timeline: Timeline;
  steps: Step[];
  shown: Step[];
  byId: StepsById;
  selected: Step;
  onSelect: (step: Step | undefined) => void;
};
