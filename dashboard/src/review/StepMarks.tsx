import { use } from "react";
import { ShownTimeline } from "../api/timeline";
import type { Step } from "../api/types";
import { oneLine, plural } from "../ui/format";
import { type Kind, type Thread, useThreads } from "./annotations";
import { gistOf, KindIcon } from "./Kinds";

const MARKS: Kind[] = ["bookmark", "note", "score"];
const IN_A_TOOLTIP = 5;

export function StepMarks({ step }: { step: Step }) {
  const threads = useThreads(use(ShownTimeline)).data?.onSteps[step.id];
  if (!threads) return null;
  return MARKS.map((kind) => {
    const marked = threads.filter((thread) => markOf(thread) === kind);
    return (
      marked.length > 0 && (
        <span
          key={kind}
          className={classOf(marked)}
          role="img"
          aria-label={plural(marked.length, kind)}
          title={tooltipOf(marked)}
        >
          <KindIcon kind={kind} />
          {marked.length > 1 && marked.length}
        </span>
      )
    );
  });
}

export const markOf = ({ first }: Thread): Kind => (first.kind === "comment" ? "note" : first.kind);

export const classOf = (threads: Thread[]) => (threads.every(({ first }) => first.resolved) ? "mark resolved" : "mark");

export function tooltipOf(threads: Thread[]): string {
  return threads
    .slice(0, IN_A_TOOLTIP)
    .map(({ first }) => oneLine([first.author, gistOf(first)].filter(Boolean).join(": ")))
    .join("\n");
}
