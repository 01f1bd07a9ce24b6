import type { Step } from "../api/types";

export function ScrubberMarks(_props: { steps: Step[] }) {
  return null;
}
