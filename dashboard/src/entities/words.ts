/** Entities as people read them. */

import { oneLine, UNKNOWN } from "../ui/format";
import type { Standing } from "./moment";
import type { Action, Entity } from "./queries";

/** From the most telling. */
const ACTIONS: Action[] = ["deleted", "proposed", "judged", "matched", "linked", "read"];
const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });

export const ACTION_TONES: Record<Action, string> = {
  proposed: "green",
  matched: "blue",
  linked: "blue",
  judged: "amber",
  read: "",
  deleted: "red",
};

export const nameOf = ({ id, label }: Pick<Entity, "id" | "label">) => oneLine(label ?? id);

export const confidenceText = (value: number | null) => (value === null ? UNKNOWN : percent.format(value));

/** What the selected step did to it, such as "judged 65% → 4%". */
export function touchText({ touches, confidence, confidenceBefore }: Standing): string | undefined {
  const action = ACTIONS.find((each) => touches.includes(each));
  if (action !== "judged" || confidenceBefore === null || confidenceBefore === confidence) return action;
  return `judged ${confidenceText(confidenceBefore)} → ${confidenceText(confidence)}`;
}
