/** The forms that write a note, a score or a reply, and that edit one. */

import { type KeyboardEvent, type ReactNode, useState } from "react";
import { Refusal } from "../ui/Callout";
import { Choice } from "../ui/Choice";
import { type Annotation, add, type Content, edit, type Target, useWrite } from "./annotations";
import { useAuthor } from "./author";
import { type Draft, useDraft } from "./useDraft";

const LONGEST_LABEL = 256;
const SEND_KEYS = /Mac|iP/.test(navigator.platform) ? "⌘ Enter" : "Ctrl Enter";
const NOTE_OR_SCORE: ["note" | "score", string][] = [
  ["note", "Note"],
  ["score", "Score"],
];

type NewProps = { target: Target; label: string; onClose?: () => void };

export function NewForm({ target, label, onClose }: NewProps) {
  const drafting = useDraft(JSON.stringify(target));
  const { draft, change } = drafting;
  const [remembered, rememberAuthor] = useAuthor();
  const [typedName, setTypedName] = useState<string | null>(null);

  async function save(content: Content) {
    const author = (typedName ?? remembered ?? "").trim();
    await add({ ...target, ...content, id: draft.id, author });
    rememberAuthor(author);
    setTypedName(null);
  }

  const action = target.reply_to ? "Reply" : draft.isScore ? "Add score" : "Add note";
  return (
    <Form {...drafting} label={label} action={action} needsText={!draft.isScore} onSave={save} onClose={onClose}>
      {!target.reply_to && (
        <Choice
          label="Kind"
          options={NOTE_OR_SCORE}
          value={draft.isScore ? "score" : "note"}
          onChange={(kind) => change({ isScore: kind === "score" })}
        />
      )}
      {remembered === null || typedName !== null ? (
        <input
          type="text"
          className="author"
          aria-label="Your name"
          placeholder="Your name (asked once)"
          autoComplete="name"
          maxLength={LONGEST_LABEL}
          ref={remembered === null ? undefined : focus}
          value={typedName ?? ""}
          onChange={(event) => setTypedName(event.target.value)}
        />
      ) : (
        <button type="button" className="more clip" title="Change your name" onClick={() => setTypedName(remembered)}>
          {remembered ? `as ${remembered}` : "Add your name"}
        </button>
      )}
    </Form>
  );
}

export function EditForm({ annotation, onClose }: { annotation: Annotation; onClose: () => void }) {
  const { id, kind, text, name, value } = annotation;
  const start = { isScore: kind === "score", text: text ?? "", name: name ?? "", value: String(value ?? "") };
  const drafting = useDraft(id, start);
  const needsText = kind === "note" || kind === "comment";
  const save = (content: Content) => edit(id, content);
  return (
    <Form {...drafting} label="Edit the text" action="Save" needsText={needsText} onSave={save} onClose={onClose} />
  );
}

type FormProps = ReturnType<typeof useDraft> & {
  label: string;
  action: string;
  needsText: boolean;
  onSave: (content: Content) => Promise<unknown>;
  /** For a form that was opened by a button. It takes the focus. */
  onClose?: () => void;
  children?: ReactNode;
};

function Form({ draft, change, clear, label, action, needsText, onSave, onClose, children }: FormProps) {
  const write = useWrite();

  function close() {
    clear();
    onClose?.();
  }

  function submit() {
    if (write.isPending || (needsText && !draft.text.trim())) return;
    // The draft is cleared even if another step has been selected meanwhile.
    write.mutate(() => onSave(contentOf(draft)).then(clear), { onSuccess: onClose });
  }

  function onKeyDown(event: KeyboardEvent<HTMLFormElement>) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      event.currentTarget.requestSubmit();
    } else if (event.key === "Escape" && onClose) {
      event.preventDefault();
      onClose();
    } else if (event.key === "Escape" && event.target instanceof HTMLElement) {
      event.target.blur();
    }
  }

  return (
    <form
      className="note-form stack"
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      {draft.isScore && <ScoreFields draft={draft} change={change} />}
      <textarea
        aria-label={label}
        placeholder={draft.isScore ? "Why? (optional)" : label}
        required={needsText}
        readOnly={write.isPending}
        ref={onClose && focus}
        value={draft.text}
        onChange={(event) => change({ text: event.target.value })}
      />
      <div className="row">
        {children}
        <span className="push" />
        {onClose && (
          <button type="button" className="button quiet" onClick={close}>
            Cancel
          </button>
        )}
        <button type="submit" className="button primary" title={`${action} (${SEND_KEYS})`}>
          {action}
        </button>
      </div>
      <Refusal error={write.error} />
    </form>
  );
}

function ScoreFields({ draft, change }: Pick<FormProps, "draft" | "change">) {
  return (
    <div className="row">
      <input
        type="text"
        className="grow"
        aria-label="Name of the score"
        placeholder="What it measures, such as accuracy (optional)"
        maxLength={LONGEST_LABEL}
        value={draft.name}
        onChange={(event) => change({ name: event.target.value })}
      />
      <input
        type="number"
        step="any"
        required
        aria-label="Value"
        placeholder="Value"
        value={draft.value}
        onChange={(event) => change({ value: event.target.value })}
      />
    </div>
  );
}

function contentOf({ isScore, text, name, value }: Draft): Content {
  return isScore ? { text, name, value: Number(value) } : { text };
}

function focus(field: HTMLInputElement | HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}
