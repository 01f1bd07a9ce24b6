import "./narration.css";
import { useIsFetching } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import type { Timeline } from "../api/timeline";
import type { Step } from "../api/types";
import { IconButton } from "../ui/IconButton";
import { useKeys } from "../ui/useKeys";
import { toggleCaption, useCaptioned } from "./captioned";
import { useNarration } from "./queries";
import { spoken } from "./Sentence";

type Props = { timeline: Timeline; selected: Step };

const QUIET_MS = 100;
const LONGEST_WAIT_MS = 2000;
const REST_MS = 500;

/** The selected step's sentence, in one line above the player. */
export function Caption({ timeline, selected }: Props) {
  const isOn = useCaptioned();
  const [isReady, setReady] = useState(false);
  useKeys({ d: toggleCaption });
  if (!isOn) return null;
  return (
    <section className="caption row" aria-label="Caption">
      {isReady ? <Line timeline={timeline} selected={selected} /> : <AfterFirstScreen onReady={setReady} />}
      <IconButton icon="close" label="Hide the caption" shortcut="d" className="quiet push" onClick={toggleCaption} />
    </section>
  );
}

/** The first narration reads the whole run, so it waits until the page has what else it asked for. */
function AfterFirstScreen({ onReady }: { onReady: (isReady: true) => void }) {
  const isQuiet = useIsFetching() === 0;
  useEffect(() => {
    const timer = setTimeout(onReady, isQuiet ? QUIET_MS : LONGEST_WAIT_MS, true);
    return () => clearTimeout(timer);
  }, [isQuiet, onReady]);
  return null;
}

function Line({ timeline, selected }: Props) {
  const { data, error } = useNarration(timeline);
  const beats = useMemo(() => new Map(data?.beats.map((beat) => [beat.step_id, beat])), [data]);
  const beat = beats.get(selected.id);
  // The player announces every step. A sentence takes longer to hear, so only one that is stayed on is read out.
  const announcement = useRested(beat ? spoken(beat) : "");
  const absence = selected.plumbing ? "Plumbing is not narrated." : error && "The narration could not be loaded.";
  return (
    <>
      <p className={beat ? "clip" : "clip muted"} title={beat?.text} aria-hidden={beat !== undefined}>
        {beat?.text ?? absence}
      </p>
      {beat?.verified && beat.model_text && <span className="tag">by the model</span>}
      {beat?.flag && (
        <span className="tag red" title={`The model wrote: ${beat.model_text}\n${beat.flag}`}>
          model flagged
        </span>
      )}
      <p className="unseen" aria-live="polite" aria-atomic="true">
        {announcement}
      </p>
    </>
  );
}

function useRested(text: string): string {
  const [rested, setRested] = useState("");
  useEffect(() => {
    const timer = setTimeout(setRested, REST_MS, text);
    return () => clearTimeout(timer);
  }, [text]);
  return rested === text ? text : "";
}
