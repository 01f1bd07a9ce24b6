import type { Timeline } from "../api/timeline";

export function ReviewButtons(_props: { timeline: Timeline }) {
  return null;
}
