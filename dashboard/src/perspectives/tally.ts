import type { Step } from "../api/types";

/** Null where no step has the figure. */
export function total(steps: Step[], figure: "cost_usd" | "total_tokens" | "duration_ms"): number | null {
  let sum: number | null = null;
  for (const step of steps) {
    if (step[figure] !== null) sum = (sum ?? 0) + step[figure];
  }
  return sum;
}

/** The part of a total that had been spent by the selected step: nothing yet is zero, unless the total is unknown. */
export function soFar(steps: Step[], figure: Parameters<typeof total>[1], selected: Step): number | null {
  const played = steps.filter((step) => step.index <= selected.index);
  return total(played, figure) ?? (steps.some((step) => step[figure] !== null) ? 0 : null);
}

export function grouped(steps: Step[], keyOf: (step: Step) => string): Map<string, Step[]> {
  const groups = new Map<string, Step[]>();
  for (const step of steps) {
    const key = keyOf(step);
    const group = groups.get(key);
    if (group) group.push(step);
    else groups.set(key, [step]);
  }
  return groups;
}
