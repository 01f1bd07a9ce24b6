import "./tree.css";
import { useVirtualizer } from "@tanstack/react-virtual";
import { Fragment, type KeyboardEvent, useCallback, useEffect, useMemo, useRef, useState } from "react";
import type { Breakpoint, Run, Step } from "../api/types";
import { useKeys } from "../ui/useKeys";
import { BORDER_HEIGHT, RunBorder } from "./RunBorder";
import { ROW_HEIGHT, StepRow } from "./StepRow";
import { timelineOf } from "./timeline";
import { ancestors, idsAbove, type StepsById, treeRows } from "./tree";

type Props = {
  shown: Step[];
  byId: StepsById;
  /** A session's runs, each of which begins with a border. */
  runs?: Run[];
  selected: Step;
  breakpoints: Breakpoint[];
  onSelect: (step: Step | undefined) => void;
  onBreakpoint: (step: Step) => void;
};

export function StepTree({ shown, byId, runs, selected, breakpoints, onSelect, onBreakpoint }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [folded, setFolded] = useState(new Set<string>());
  const rows = useMemo(() => treeRows(shown, byId, folded), [shown, byId, folded]);
  const timeline = useMemo(() => timelineOf([...byId.values()]), [byId]);
  const aboveErrors = useMemo(() => idsAbove(shown.filter(hasFailed), byId), [shown, byId]);
  const numbers = useMemo(() => new Map(shown.map((step, place) => [step, place + 1])), [shown]);
  const position = useMemo(() => rows.findIndex((row) => row.step.id === selected.id), [rows, selected]);

  // The player and links may select a step inside a folded one.
  const path = useMemo(() => new Set([...ancestors(selected, byId)].map((step) => step.id)), [selected, byId]);
  const offPath = [...folded].filter((id) => !path.has(id));
  if (offPath.length < folded.size) setFolded(new Set(offPath));

  const opensRun = (index: number) => runs !== undefined && rows[index]?.step.run_id !== rows[index - 1]?.step.run_id;
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => ROW_HEIGHT + (opensRun(index) ? BORDER_HEIGHT : 0),
    // A new function makes the list ask for the sizes again.
    getItemKey: useCallback((index: number) => rows[index]?.step.id ?? index, [rows]),
    overscan: 8,
    useFlushSync: false,
    scrollPaddingStart: 2 * ROW_HEIGHT,
    scrollPaddingEnd: 2 * ROW_HEIGHT,
  });
  // The suspects arrive later, and take their room from the tree.
  const height = list.scrollRect?.height;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new height may have hidden the selected row
  useEffect(() => list.scrollToIndex(position), [list, position, height]);
  useEffect(() => {
    if (document.activeElement === document.body) scroller.current?.focus();
  }, []);

  // The same function while the list scrolls, so that only the rows that come into view are drawn.
  const toggleFold = useCallback(
    (step: Step) => {
      const next = new Set(folded);
      if (!next.delete(step.id)) next.add(step.id);
      if (path.has(step.id)) onSelect(step);
      setFolded(next);
    },
    [folded, path, onSelect],
  );

  const move = (by: number) => onSelect(rows[position + by]?.step);
  useKeys({
    j: () => move(1),
    k: () => move(-1),
    o: () => rows[position]?.childCount && toggleFold(selected),
    Home: () => onSelect(rows[0]?.step),
    End: () => onSelect(rows.at(-1)?.step),
  });

  function onArrow(event: KeyboardEvent) {
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    move(event.key === "ArrowDown" ? 1 : -1);
  }

  return (
    <div
      ref={scroller}
      className="tree"
      role="tree"
      aria-label="Steps"
      aria-activedescendant={selected.id}
      tabIndex={0}
      onKeyDown={onArrow}
    >
      <div style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start, end }) => {
          const row = rows[index];
          if (!row) return null;
          const run = opensRun(index) && runs?.find(({ id }) => id === row.step.run_id);
          return (
            <Fragment key={row.step.id}>
              {run && runs && (
                <RunBorder
                  run={run}
                  number={runs.indexOf(run) + 1}
                  idleMs={timeline.runs.get(run.id)?.idle ?? 0}
                  top={start}
                />
              )}
              <StepRow
                row={row}
                number={numbers.get(row.step)}
                top={end - ROW_HEIGHT}
                timeline={timeline}
                isSelected={index === position}
                holdsError={aboveErrors.has(row.step.id)}
                hasBreakpoint={breakpoints.some((each) => each.index === row.step.index)}
                onSelect={onSelect}
                onFold={toggleFold}
                onBreakpoint={onBreakpoint}
              />
            </Fragment>
          );
        })}
      </div>
    </div>
  );
}

const hasFailed = (step: Step) => step.status === "error";
