import "./narration.css";
import { type Timeline, timelinePath } from "../api/timeline";
import type { Step } from "../api/types";
import { IS_RECORDING } from "../share/recording";
import { Pending } from "../ui/States";
import { AskModel } from "./AskModel";
import { BeatList } from "./BeatList";
import { toggleCaption, useCaptioned } from "./captioned";
import { useNarration } from "./queries";

type Props = { timeline: Timeline; steps: Step[]; selected: Step; onSelect: (step: Step) => void };

/** The whole timeline in sentences, in place of the tree of steps. */
export function NarrationView({ timeline, steps, selected, onSelect }: Props) {
  const narration = useNarration(timeline);
  const isCaptioned = useCaptioned();
  if (!narration.data) {
    return (
      <div className="beats">
        <Pending query={narration} />
      </div>
    );
  }
  const { beats } = narration.data;
  return (
    <>
      {!IS_RECORDING && beats.length > 0 && (
        <AskModel beats={beats} path={(start) => timelinePath(timeline, "/narration", { start })} />
      )}
      <BeatList beats={beats} steps={steps} selected={selected} onSelect={onSelect} />
      {!isCaptioned && (
        <button type="button" className="button quiet small show-caption" onClick={toggleCaption}>
          Show the caption and read it out <kbd>d</kbd>
        </button>
      )}
    </>
  );
}
