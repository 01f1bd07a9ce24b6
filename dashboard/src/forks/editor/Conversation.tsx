import { Fragment, useMemo, useState } from "react";
import { known } from "../../context/known";
import { count } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { type FormProps, isInstruction, type Subject } from "./form";
import { AddedMessage, DroppedMessage, RecordedMessage } from "./MessageEditors";

/** Of a long conversation, only the ends and what is edited are drawn at first. */
const OPENING = 3;
const ENDING = 30;

export function Conversation({ subject: { draft, dropped, focus }, ...props }: FormProps & { subject: Subject }) {
  const { form, onChange } = props;
  const { messages } = draft;
  const [ending, setEnding] = useState(ENDING);
  const toolNames = useMemo(() => {
    const parts = messages.flatMap(({ parts }) => parts.map(known));
    return new Map(parts.flatMap((part) => (part?.type === "tool_call" ? [[part.id, part.name] as const] : [])));
  }, [messages]);
  const focused = Number(focus?.split(".")[0]);
  const edited = [...Object.keys(form.texts), ...form.flippedErrors].map((key) => Number(key.split(".")[0]));
  const touched = new Set([focused, ...edited, ...form.removed]);
  const folded = messages.length - ending - OPENING;
  const isShown = (index: number) => index < OPENING || index >= OPENING + folded || touched.has(index);

  const add = (before: number, role = "user") =>
    onChange({ added: [...form.added, { key: Date.now(), before, role, text: "" }] });

  const insertedBefore = (index: number) => (
    <>
      {dropped.map(
        ({ message, before }, place) =>
          // biome-ignore lint/suspicious/noArrayIndexKey: recorded messages have no ids, and do not move
          before === index && <DroppedMessage key={place} message={message} place={place} {...props} />,
      )}
      {form.added.map((each) => each.before === index && <AddedMessage key={each.key} added={each} {...props} />)}
    </>
  );

  return (
    <section className="stack edit-list" aria-label="Messages">
      <div className="row">
        <h2 className="eyebrow grow">Messages</h2>
        {![...messages, ...form.added].some(isInstruction) && (
          <button type="button" className="button small" onClick={() => add(0, "system")}>
            <Icon name="plus" /> Add a system prompt
          </button>
        )}
        <button type="button" className="button small" onClick={() => add(messages.length)}>
          <Icon name="plus" /> Add a message
        </button>
      </div>
      {messages.map((message, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a message's place is what an edit names it by
        <Fragment key={index}>
          {insertedBefore(index)}
          {index === OPENING && folded > 0 && (
            <button type="button" className="more" onClick={() => setEnding(ending * 3)}>
              Show {count(Math.min(folded, ending * 2))} more of {count(folded)} earlier messages
            </button>
          )}
          {isShown(index) && (
            <RecordedMessage
              message={message}
              index={index}
              toolNames={toolNames}
              startsOpen={focus ? index === focused : index === 0 || index === messages.length - 1}
              focus={focus}
              onAdd={() => add(index + 1)}
              {...props}
            />
          )}
        </Fragment>
      ))}
      {insertedBefore(messages.length)}
    </section>
  );
}
