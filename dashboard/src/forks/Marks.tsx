/** What a step shows of forks: where it came from, the forks that start at it, and the way to a new one. */

import "./marks.css";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { useMay } from "../access/roles";
import type { Params } from "../api/client";
import type { Step } from "../api/types";
import { oneLine, plural } from "../ui/format";
import { Icon } from "../ui/Icon";
import { forkEditorLink, forkLink, stepLink } from "../ui/links";
import { useKeys } from "../ui/useKeys";
import { useForks } from "./useForks";

const ORIGINS = {
  recorded: ["plain", "Taken from a recording"],
  live: ["blue", "Made anew by the fork"],
  supplied: ["amber", "Given by an edit, a person or the tool webhook"],
};

export function OriginTag({ step: { origin } }: { step: Step }) {
  if (!origin) return null;
  const [tone, meaning] = ORIGINS[origin];
  return (
    <span className={`tag ${tone}`} title={meaning}>
      {origin}
    </span>
  );
}

export function ForkMark({ step }: { step: Step }) {
  const forks = useForks(step.run_id)?.forks.filter((fork) => fork.step_id === step.id) ?? [];
  const [newest] = forks;
  if (!newest) return null;
  return (
    <Link
      className="tag blue fork-mark"
      href={forks.length === 1 ? forkLink(newest.id) : stepLink(step.id, { forks: "open" })}
      tabIndex={-1}
      title={forks.map(({ blame, arms }) => (blame ? "blame" : oneLine(arms[0]?.label ?? ""))).join("\n")}
      onClick={(event) => event.stopPropagation()}
    >
      <Icon name="fork" /> {plural(forks.length, "fork")}
    </Link>
  );
}

export function ForkButton({ step }: { step: Step }) {
  const [, navigate] = useLocation();
  const isCall = step.type === "llm_call";
  const isOffered = useMay("edit") && (isCall || step.type === "tool_call" || step.type === "tool_result");
  useKeys(isOffered ? { F: () => navigate(forkEditorLink(step.id)) } : {});
  if (!isOffered) return null;
  const hint = isCall ? "Edit this call and run on from it" : "What if it had returned something else?";
  return (
    <Link className="button small fork-button" href={forkEditorLink(step.id)} title={`${hint} (Shift F)`}>
      <Icon name="fork" /> {isCall ? "Fork" : "What if…"}
    </Link>
  );
}

/** A branch that a model call did not take, as a link to a fork that takes it. */
export function ForceLink({ step, course, children }: { step: Step; course: Params; children: ReactNode }) {
  const mayFork = useMay("edit");
  if (!mayFork || step.type !== "llm_call") return children;
  return (
    <Link className="force-link" href={forkEditorLink(step.id, course)} title="Fork, and take this branch">
      {children}
    </Link>
  );
}
