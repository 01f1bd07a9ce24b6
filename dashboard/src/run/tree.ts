/** A run's steps as a tree. Nothing here recurses, since a chain of parents may be as long as the run. */

import type { Run, Step } from "../api/types";

export type StepsById = Map<string, Step>;
export type TreeRow = { step: Step; depth: number; childCount: number; isFolded: boolean };

export function* ancestors(step: Step, byId: StepsById): Generator<Step> {
  const seen = new Set([step.id]);
  for (let each = parentOf(step, byId); each && !seen.has(each.id); each = parentOf(each, byId)) {
    seen.add(each.id);
    yield each;
  }
}

/** The shown steps, depth first, each under its nearest ancestor that is shown. */
export function treeRows(shown: Step[], byId: StepsById, folded: Set<string>): TreeRow[] {
  const children = childrenByParent(shown, byId);
  const rows: TreeRow[] = [];
  const waiting = (children.get(null) ?? []).map((step) => ({ step, depth: 0 })).reverse();
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { step, depth } = next;
    const own = children.get(step.id) ?? [];
    const isFolded = folded.has(step.id);
    rows.push({ step, depth, childCount: own.length, isFolded });
    if (isFolded) continue;
    for (const child of own.toReversed()) waiting.push({ step: child, depth: depth + 1 });
  }
  return rows;
}

/** The ids of all steps that have one of these below them. */
export function idsAbove(steps: Step[], byId: StepsById): Set<string> {
  const above = new Set<string>();
  for (const step of steps) {
    for (const { id } of ancestors(step, byId)) {
      if (above.has(id)) break;
      above.add(id);
    }
  }
  return above;
}

/** Where errors began, in order: the failed steps with no failed step inside. Plumbing counts only if nothing else failed. */
export function innermostFailures(steps: Step[], byId: StepsById): Step[] {
  const failed = steps.filter((step) => step.status === "error");
  const real = failed.filter((step) => !step.plumbing);
  const candidates = real.length > 0 ? real : failed;
  const outer = idsAbove(candidates, byId);
  return candidates.filter((step) => !outer.has(step.id));
}

/** Where a run is opened: on its first failure, on its end if it failed with none, and else on its start. */
export function openingStep(steps: Step[], run: Run): Step | undefined {
  const real = steps.filter((step) => !step.plumbing);
  const playable = real.length > 0 ? real : steps;
  const [failure] = innermostFailures(steps, new Map(steps.map((step) => [step.id, step])));
  return failure ?? (run.status === "failed" ? playable.at(-1) : playable[0]);
}

function childrenByParent(shown: Step[], byId: StepsById): Map<string | null, Step[]> {
  const shownIds = new Set(shown.map((step) => step.id));
  const children = new Map<string | null, Step[]>();
  for (const step of shown) {
    const parentId = nearestOf(shownIds, step, byId);
    const siblings = children.get(parentId);
    if (siblings) siblings.push(step);
    else children.set(parentId, [step]);
  }
  return children;
}

function nearestOf(ids: Set<string>, step: Step, byId: StepsById): string | null {
  if (step.parent_id === null || ids.has(step.parent_id)) return step.parent_id;
  for (const { id } of ancestors(step, byId)) {
    if (ids.has(id)) return id;
  }
  return null;
}

function parentOf(step: Step, byId: StepsById): Step | undefined {
  return step.parent_id === null ? undefined : byId.get(step.parent_id);
}
