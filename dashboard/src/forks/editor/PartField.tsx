import { useEffect, useRef, useState } from "react";
import { WordDiff } from "../../payload/WordDiff";
import { flipped, without } from "../values";
import { type FormProps, isPartEdited } from "./form";

type Props = FormProps & {
  name: string;
  label: string;
  recorded: string;
  /** A tool's name, for its call or result. */
  caption?: string;
  /** Set for a tool's result. */
  wasError?: boolean;
  isFocused?: boolean;
};

export function PartField({ form, onChange, name, label, recorded, caption, wasError, isFocused }: Props) {
  const field = useRef<HTMLTextAreaElement>(null);
  const [showsDiff, setShowsDiff] = useState(false);
  const text = form.texts[name] ?? recorded;
  const isEdited = isPartEdited(form, name);
  useEffect(() => {
    if (!isFocused) return;
    field.current?.focus();
    field.current?.scrollIntoView({ block: "center" });
  }, [isFocused]);

  // A textarea gives every line break as \n.
  const isAsRecorded = (typed: string) => typed === recorded.replace(/\r\n?/g, "\n");
  const type = (typed: string) =>
    onChange({ texts: isAsRecorded(typed) ? without(form.texts, name) : { ...form.texts, [name]: typed } });
  const undo = () =>
    onChange({ texts: without(form.texts, name), flippedErrors: form.flippedErrors.filter((key) => key !== name) });

  return (
    <div className={`part-field ${isEdited ? "edited" : ""}`}>
      {caption && (
        <div className="row">
          <span className="mono clip grow">{caption}</span>
          {wasError !== undefined && (
            <label className="check muted">
              <input
                type="checkbox"
                checked={wasError !== form.flippedErrors.includes(name)}
                onChange={() => onChange({ flippedErrors: flipped(form.flippedErrors, name) })}
              />
              As an error
            </label>
          )}
        </div>
      )}
      <textarea
        ref={field}
        className={caption ? "mono" : undefined}
        aria-label={label}
        spellCheck={false}
        value={text}
        onChange={(event) => type(event.target.value)}
      />
      {isEdited && (
        <div className="row">
          <button type="button" className="more" aria-expanded={showsDiff} onClick={() => setShowsDiff(!showsDiff)}>
            {showsDiff ? "Hide the change" : "Show the change"}
          </button>
          <button type="button" className="button small push" onClick={undo}>
            Undo
          </button>
        </div>
      )}
      {isEdited && showsDiff && <WordDiff before={recorded} after={text} />}
    </div>
  );
}
