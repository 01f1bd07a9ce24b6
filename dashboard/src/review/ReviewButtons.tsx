import { flushSync } from "react-dom";
import { useMay } from "../access/roles";
import type { Timeline } from "../api/timeline";
import { patternOf, Sought } from "../payload/sought";
import { IS_RECORDING } from "../share/recording";
import { Refusal } from "../ui/Callout";
import { Dialog } from "../ui/Dialog";
import { count } from "../ui/format";
import { useKeys } from "../ui/useKeys";
import { setParams, useParams } from "../ui/useParams";
import { useFollowedThreads } from "./annotations";
import { KindIcon } from "./Kinds";
import { Notes } from "./Notes";
import { useBookmarks } from "./useBookmarks";

export function ReviewButtons({ timeline }: { timeline: Timeline }) {
  const { notes, q = "" } = useParams();
  const mayMark = useMay("edit");
  const threads = useFollowedThreads(timeline).data;
  const total = threads ? threads.onWhole.length + Object.values(threads.onSteps).flat().length : 0;
  if (IS_RECORDING && total === 0) return null;
  return (
    <>
      {mayMark && <Marking timeline={timeline} />}
      <button
        type="button"
        className="button quiet notes-button"
        aria-haspopup="dialog"
        title={`Notes and scores on this ${timeline.kind}`}
        onClick={() => setParams({ notes: "all" })}
      >
        <KindIcon kind="note" />
        <span className="unseen">All notes </span>
        {total > 0 && count(total)}
      </button>
      {notes && (
        <Dialog
          wide
          title={`Notes on this ${timeline.kind}`}
          onClose={() => setParams({ notes: null, annotation: null })}
        >
          <Sought value={patternOf(q)}>
            <Notes timeline={timeline} />
          </Sought>
        </Dialog>
      )}
    </>
  );
}

/** The timeline's own bookmark, and the keys for the selected step. */
function Marking({ timeline }: { timeline: Timeline }) {
  const bookmarks = useBookmarks(timeline);
  useKeys({ m: () => bookmarks.toggle(selectedStepId()), M: writeNote });
  const label = `Bookmark this ${timeline.kind}`;
  return (
    <>
      <button
        type="button"
        className="button quiet square bookmark-button"
        aria-label={label}
        aria-pressed={bookmarks.hasOwn}
        title={label}
        onClick={() => bookmarks.toggle(null)}
      >
        <KindIcon kind="bookmark" />
      </button>
      <span className="unseen" aria-live="polite">
        {bookmarks.outcome}
      </span>
      {bookmarks.error && (
        <Dialog title="The bookmark was not changed" onClose={bookmarks.dismissError}>
          <Refusal error={bookmarks.error} />
        </Dialog>
      )}
    </>
  );
}

function writeNote(): void {
  const hasStep = selectedStepId() !== null;
  // At once, or the next letters would be taken for shortcuts.
  flushSync(() => setParams(hasStep ? { view: "notes" } : { notes: "all" }));
  if (hasStep) document.querySelector<HTMLElement>(".step .notes textarea")?.focus();
}

/** Not from the address, which follows a moment later. Null on a page that shows no step. */
function selectedStepId(): string | null {
  return document.querySelector<HTMLElement>(".step[data-step]")?.dataset.step ?? null;
}
