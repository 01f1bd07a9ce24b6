/** The three kinds of message in the editor: recorded, dropped by the agent, and added. */

import { useMemo } from "react";
import type { Message } from "../../api/types";
import { known } from "../../context/known";
import { Parts, partsText } from "../../context/Parts";
import { Card } from "../../ui/Card";
import { oneLine } from "../../ui/format";
import { IconButton } from "../../ui/IconButton";
import { flipped } from "../values";
import { type Added, type FormProps, isPartEdited, partKey, textOf } from "./form";
import { PartField } from "./PartField";

const ROLES = ["user", "system", "assistant"];

type RecordedProps = FormProps & {
  message: Message;
  index: number;
  toolNames: Map<string | null, string>;
  startsOpen: boolean;
  focus?: string;
  onAdd: () => void;
};

export function RecordedMessage({ message, index, toolNames, startsOpen, focus, onAdd, ...props }: RecordedProps) {
  const { form, onChange } = props;
  const preview = useMemo(() => oneLine(partsText(message.parts, { brief: true })), [message]);
  const isRemoved = form.removed.includes(index);
  const isEdited = message.parts.some((_, place) => isPartEdited(form, partKey(index, place)));
  const toggle = () => onChange({ removed: flipped(form.removed, index) });
  const mark = isRemoved ? "removed" : isEdited ? "edited" : "";

  const fields = () =>
    message.parts.map((recorded, place) => {
      const [name, text, part] = [partKey(index, place), textOf(recorded), known(recorded)];
      if (text === null) return <Parts key={name} parts={[recorded]} />;
      const field = { ...props, name, recorded: text, isFocused: name === focus };
      if (part?.type === "tool_call") {
        return <PartField key={name} {...field} label={`Arguments of ${part.name}`} caption={`calls ${part.name}`} />;
      }
      if (part?.type !== "tool_call_response") {
        return <PartField key={name} {...field} label={`Message ${index}, ${message.role}`} />;
      }
      const label = `Result of ${part.name ?? toolNames.get(part.id) ?? "a tool"}`;
      return <PartField key={name} {...field} label={label} caption={label} wasError={Boolean(part.is_error)} />;
    });

  return (
    <Card
      className={mark}
      title={<Role index={index} role={message.role} />}
      preview={preview}
      startsOpen={startsOpen || isEdited}
      marks={mark && <span className={`tag ${isRemoved ? "red" : "amber"}`}>{mark}</span>}
      actions={
        <>
          <IconButton icon="plus" label={`Add a message after message ${index}`} onClick={onAdd} />
          {isRemoved ? (
            <IconButton icon="undo" label={`Keep message ${index}`} onClick={toggle} />
          ) : (
            <IconButton icon="trash" label={`Remove message ${index}`} onClick={toggle} />
          )}
        </>
      }
    >
      {isRemoved ? <Parts parts={message.parts} /> : fields()}
    </Card>
  );
}

function Role({ index, role }: { index?: number; role: string }) {
  return (
    <>
      <span className="muted place">{index}</span>
      {role}
    </>
  );
}

export function DroppedMessage({ message, place, form, onChange }: FormProps & { message: Message; place: number }) {
  const preview = useMemo(() => oneLine(partsText(message.parts, { brief: true })), [message]);
  const isBack = form.restored.includes(place);
  return (
    <Card
      className={isBack ? "added" : "left-out"}
      title={<Role role={message.role} />}
      preview={preview}
      marks={<span className={`tag ${isBack ? "green" : "red"}`}>{isBack ? "put back" : "dropped by the agent"}</span>}
      actions={
        <button
          type="button"
          className="button small"
          onClick={() => onChange({ restored: flipped(form.restored, place) })}
        >
          {isBack ? "Undo" : "Put back"}
        </button>
      }
    >
      <Parts parts={message.parts} />
    </Card>
  );
}

export function AddedMessage({ added, form, onChange }: FormProps & { added: Added }) {
  const change = (changes: Partial<Added>) =>
    onChange({ added: form.added.map((each) => (each === added ? { ...added, ...changes } : each)) });
  return (
    <article className="card added new-message stack">
      <div className="row">
        <select aria-label="Role" value={added.role} onChange={(event) => change({ role: event.target.value })}>
          {ROLES.map((role) => (
            <option key={role}>{role}</option>
          ))}
        </select>
        <span className="tag green push">added</span>
        <button type="button" className="button small" onClick={() => onChange({ added: flipped(form.added, added) })}>
          Undo
        </button>
      </div>
      <textarea
        aria-label="Added message"
        // biome-ignore lint/a11y/noAutofocus: it appears on a click that asks to write it
        autoFocus={added.text === ""}
        value={added.text}
        onChange={(event) => change({ text: event.target.value })}
      />
    </article>
  );
}
