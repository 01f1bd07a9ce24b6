import { Icon } from "../ui/Icon";
import type { Beat } from "./queries";

/** A beat in full. A flagged one has the model's sentence and the reason, below the template's. */
export function Sentence({ beat }: { beat: Beat }) {
  const isModels = beat.verified && beat.model_text !== null;
  return (
    <span className="sentence grow">
      <span title={isModels ? `The template says: ${beat.template}` : undefined}>
        {beat.text} {isModels && <span className="tag">by the model</span>}
      </span>
      {!beat.verified && (
        <span className="flagged">
          <span className="danger">
            <Icon name="warning" /> <strong>Flagged.</strong> {beat.flag}
          </span>
          <span className="muted">The model wrote: {beat.model_text}</span>
        </span>
      )}
    </span>
  );
}

/** What a screen reader says. */
export function spoken(beat: Beat): string {
  return beat.verified ? beat.text : `${beat.text} The model's sentence was flagged. ${beat.flag}`;
}
