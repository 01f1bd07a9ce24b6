import type { Step } from "../api/types";

export type View = "" | "details" | "raw" | "state" | "causes" | "lineage" | "entities" | "notes";

/** In the order of their keys, from 1. */
export function viewsOf(step: Step): [View, string, string][] {
  return [
    ["", step.type === "llm_call" ? "Context" : "Content", "What it was given, and what it gave (1)"],
    ["details", "Details", "Attributes, events and origin (2)"],
    ["raw", "Raw JSON", "As the API gives it (3)"],
    ["state", "State", "What the agent knew when this step ended (4)"],
    ["causes", "Causes", "What led to it, and what came of it (5)"],
    ["lineage", "Lineage", "Where its values, or any phrase, came from (6)"],
    ["entities", "Entities", "The entity graph up to this step (7)"],
    ["notes", "Notes", "Notes, comments and scores (8)"],
  ];
}
