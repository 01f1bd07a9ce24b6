import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, useMemo, useRef } from "react";
import type { Step } from "../api/types";
import { StepIcon } from "../ui/Badges";
import { count, oneLine } from "../ui/format";
import { useFollowing } from "../ui/useFollowing";
import { useKeys } from "../ui/useKeys";
import type { Beat } from "./queries";
import { Sentence } from "./Sentence";

type Props = { beats: Beat[]; steps: Step[]; selected: Step; onSelect: (step: Step) => void };

const USUAL_HEIGHT = 54;

export function BeatList({ beats, steps, selected, onSelect }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const byStep = useMemo(() => new Map(beats.map((beat) => [beat.step_id, beat])), [beats]);
  const position = steps.indexOf(selected);
  const list = useVirtualizer({
    count: steps.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => USUAL_HEIGHT,
    overscan: 6,
    useFlushSync: false,
    scrollPaddingStart: USUAL_HEIGHT,
    scrollPaddingEnd: USUAL_HEIGHT,
  });
  useFollowing(list, position);

  function goTo(place: number) {
    const step = steps[place];
    if (step) onSelect(step);
  }

  useKeys({
    j: () => goTo(position + 1),
    k: () => goTo(position - 1),
    Home: () => goTo(0),
    End: () => goTo(steps.length - 1),
  });

  function onArrow(event: KeyboardEvent) {
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    goTo(position + (event.key === "ArrowDown" ? 1 : -1));
  }

  const items = list.getVirtualItems();
  return (
    <div
      ref={scroller}
      className="beats"
      role="listbox"
      aria-label="Narration"
      aria-activedescendant={items.some(({ index }) => index === position) ? `beat-${selected.id}` : undefined}
      tabIndex={0}
      onKeyDown={onArrow}
    >
      <div style={{ height: list.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const step = steps[index];
          if (!step) return null;
          const beat = byStep.get(step.id);
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys
            <div
              key={step.id}
              ref={list.measureElement}
              id={`beat-${step.id}`}
              className="beat"
              role="option"
              aria-selected={index === position}
              aria-posinset={index + 1}
              aria-setsize={steps.length}
              data-index={index}
              style={{ top: start }}
              onClick={() => onSelect(step)}
            >
              <span className="place muted">{count(index + 1)}</span>
              <StepIcon type={step.type} failed={step.status === "error"} />
              {beat ? <Sentence beat={beat} /> : <span className="sentence grow muted">{oneLine(step.name)}</span>}
            </div>
          );
        })}
      </div>
    </div>
  );
}
