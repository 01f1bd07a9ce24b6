import { type MouseEvent, memo } from "react";
import { Link } from "wouter";
import type { Step } from "../api/types";
import { ForkMark, OriginTag } from "../forks/Marks";
import { StepMarks } from "../review/StepMarks";
import { SuspectMark } from "../suspects/Marks";
import { StepIcon } from "../ui/Badges";
import { duration, oneLine, shortCount } from "../ui/format";
import { Icon } from "../ui/Icon";
import { runLink } from "../ui/links";
import { placeOf, placeOfRun, type Timeline } from "./timeline";
import type { TreeRow } from "./tree";

export const ROW_HEIGHT = 44;
const DEEPEST_INDENT = 10;

type Props = {
  row: TreeRow;
  /** Its place in the player, which stands in for the time where none was recorded. */
  number: number | undefined;
  top: number;
  timeline: Timeline;
  isSelected: boolean;
  holdsError: boolean;
  hasBreakpoint: boolean;
  onSelect: (step: Step) => void;
  onFold: (step: Step) => void;
  onBreakpoint: (step: Step) => void;
};

/** Its buttons are for the mouse alone: the tree keeps the focus, and has a key for each. */
export const StepRow = memo(function StepRow({
  row,
  number,
  top,
  timeline,
  isSelected,
  holdsError,
  hasBreakpoint,
  ...on
}: Props) {
  const { step, depth, childCount, isFolded } = row;
  const failed = step.status === "error";
  const warnings = step.warnings.map((each) => each.message).join("\n");
  const forMouse = (action: (step: Step) => void) => ({
    tabIndex: -1,
    "aria-hidden": true,
    onMouseDown: (event: MouseEvent) => event.preventDefault(),
    onClick: (event: MouseEvent) => {
      event.stopPropagation();
      action(step);
    },
  });

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree has the focus and the keys
    <div
      id={step.id}
      className={`step-row ${step.plumbing ? "plumbing" : ""} ${step.inferred && timeline.hasTimes ? "inferred" : ""}`}
      style={{ top, height: ROW_HEIGHT }}
      role="treeitem"
      aria-level={depth + 1}
      aria-selected={isSelected}
      aria-expanded={childCount > 0 ? !isFolded : undefined}
      onClick={() => on.onSelect(step)}
    >
      <button
        type="button"
        className={`gutter ${hasBreakpoint ? "on" : ""}`}
        title={hasBreakpoint ? "Remove the breakpoint (b)" : "Break on this step (b)"}
        {...forMouse(on.onBreakpoint)}
      />
      <span className="indent" style={{ width: `calc(${Math.min(depth, DEEPEST_INDENT)} * var(--indent))` }} />
      <span className="fold">
        {childCount > 0 && (
          <button type="button" title={isFolded ? "Unfold (o)" : "Fold (o)"} {...forMouse(on.onFold)}>
            <Icon name="chevron" />
          </button>
        )}
      </span>
      <StepIcon type={step.type} failed={failed} />
      <div className="grow">
        <div className="row">
          <strong className="clip">{oneLine(step.name)}</strong>
          {step.inferred && timeline.hasTimes && <span className="tag">inferred</span>}
          {step.linked_run_id && (
            <Link
              className="tag blue"
              href={runLink(step.linked_run_id)}
              tabIndex={-1}
              title="Open this sub-agent's run (l)"
              onClick={(event) => event.stopPropagation()}
            >
              open its run
            </Link>
          )}
          {holdsError && !failed && <span className="tag amber">error inside</span>}
          {step.warnings.length > 0 && (
            <span className="caution" role="img" aria-label={warnings} title={warnings}>
              <Icon name="warning" />
            </span>
          )}
          <SuspectMark step={step} />
          <OriginTag step={step} />
          {step.type === "llm_call" && <ForkMark step={step} />}
          <StepMarks step={step} />
          {!timeline.hasTimes && step.total_tokens === null && <span className="tokens push">{number}</span>}
          {step.total_tokens !== null && <span className="tokens push">{shortCount(step.total_tokens)} tok</span>}
        </div>
        <div className={`clip gist ${failed ? "danger" : "muted"}`}>{oneLine(step.error ?? step.gist)}</div>
      </div>
      {timeline.hasTimes && (
        <div className="timing">
          <span>{step.status === "running" ? "running" : duration(step.duration_ms)}</span>
          <Bar step={step} timeline={timeline} />
        </div>
      )}
    </div>
  );
});

function Bar({ step, timeline }: { step: Step; timeline: Timeline }) {
  const place = placeOf(step, timeline);
  const colour = step.status === "error" ? "of-error" : `of-${step.type}`;
  const run = timeline.runs.size > 1 && placeOfRun(step.run_id, timeline);
  return (
    <span className={run ? "track of-session" : "track"}>
      {run && <b style={{ left: `${run.left * 100}%`, width: `${run.width * 100}%` }} />}
      {place && (
        <i
          className={colour}
          style={{ left: `min(${place.left * 100}%, 100% - 3px)`, width: `${place.width * 100}%` }}
        />
      )}
    </span>
  );
}
