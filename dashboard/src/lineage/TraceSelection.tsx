import { useEffect, useState } from "react";
import { StepLink } from "../step/StepLink";
import { Icon } from "../ui/Icon";
import { LONGEST_PHRASE } from "./queries";

type Selected = { stepId: string; text: string; left: number; top: number };

const ROOM_PX = 160;

/** Offers to trace the text that is selected inside an element whose `data-said-in` names a step. */
export function TraceSelection() {
  const [selected, setSelected] = useState<Selected | null>(null);
  useEffect(() => {
    const leaving = new AbortController();
    const options = { signal: leaving.signal, capture: true, passive: true };
    let isDragging = false;
    const follow = () => setSelected(isDragging ? null : selectedPhrase());
    const press = ({ target }: Event) => {
      isDragging = !(target instanceof Element && target.closest(".trace-offer"));
    };
    const release = () => {
      isDragging = false;
      follow();
    };
    document.addEventListener("pointerdown", press, options);
    for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, release, options);
    for (const type of ["selectionchange", "scroll"]) document.addEventListener(type, follow, options);
    return () => leaving.abort();
  }, []);

  if (!selected) return null;
  const { stepId, text, left, top } = selected;
  return (
    <StepLink
      className="button small primary trace-offer"
      style={{ left, top }}
      to={stepId}
      params={{ view: "lineage", trace: text }}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => getSelection()?.removeAllRanges()}
    >
      <Icon name="search" /> Trace this phrase
    </StepLink>
  );
}

function selectedPhrase(): Selected | null {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return null;
  const holder = selection.anchorNode?.parentElement?.closest<HTMLElement>("[data-said-in]");
  const stepId = holder?.dataset.saidIn;
  const text = stepId ? selection.toString().trim() : "";
  if (!stepId || !text || text.length > LONGEST_PHRASE) return null;
  const { left, bottom } = selection.getRangeAt(0).getBoundingClientRect();
  return { stepId, text, left: Math.min(left, innerWidth - ROOM_PX), top: bottom + 6 };
}
