import { type ReactNode, useRef, useState } from "react";
import { useMay } from "../access/roles";
import { LongText } from "../payload/LongText";
import { Ago } from "../ui/Ago";
import { Refusal } from "../ui/Callout";
import { plural } from "../ui/format";
import { Paged } from "../ui/Paged";
import { useParams } from "../ui/useParams";
import { type Annotation, edit, remove, type Thread, useWrite } from "./annotations";
import { EditForm, NewForm } from "./Forms";
import { KindBadge, scoreText } from "./Kinds";

const REPLIES_AT_FIRST = 50;

/** `place` says where it is, in a list of threads from several places. */
export function ThreadCard({ thread: { first, replies }, place }: { thread: Thread; place?: ReactNode }) {
  const linkedId = useParams().annotation;
  const [isReplying, setReplying] = useState(false);
  const replyButton = useRef<HTMLButtonElement>(null);
  const write = useWrite();
  const resolve = () => write.mutate(() => edit(first.id, { resolved: !first.resolved }));

  function stopReplying() {
    setReplying(false);
    replyButton.current?.focus();
  }

  return (
    <article className={first.resolved ? "thread resolved" : "thread"}>
      {place && <div className="place row">{place}</div>}
      <Entry annotation={first} replyCount={replies.length}>
        <button ref={replyButton} type="button" className="button quiet small" onClick={() => setReplying(true)}>
          Reply
        </button>
        {(first.kind !== "score" || first.resolved) && (
          <button type="button" className="button quiet small" onClick={resolve}>
            {first.resolved ? "Reopen" : "Resolve"}
          </button>
        )}
      </Entry>
      <Paged items={replies} size={Math.max(REPLIES_AT_FIRST, replies.findIndex(({ id }) => id === linkedId) + 1)}>
        {(reply) => <Entry key={reply.id} annotation={reply} replyCount={0} />}
      </Paged>
      {isReplying && <NewForm target={{ reply_to: first.id }} label="Write a reply" onClose={stopReplying} />}
      <Refusal error={write.error} />
    </article>
  );
}

type EntryProps = { annotation: Annotation; replyCount: number; children?: ReactNode };

function Entry({ annotation, replyCount, children }: EntryProps) {
  const [mode, setMode] = useState<"read" | "edit" | "delete">("read");
  const editButton = useRef<HTMLButtonElement>(null);
  const isLinked = useParams().annotation === annotation.id;
  const mayEdit = useMay("edit");
  const score = scoreText(annotation);

  function close() {
    setMode("read");
    editButton.current?.focus();
  }

  return (
    <div
      className={`written ${annotation.reply_to ? "reply" : ""}`}
      aria-current={isLinked}
      ref={isLinked ? reveal : null}
    >
      <div className="row">
        {!annotation.reply_to && <KindBadge kind={annotation.kind} />}
        {annotation.author ? (
          <strong className="clip">{annotation.author}</strong>
        ) : (
          <span className="muted">No name</span>
        )}
        <span className="muted">
          <Ago time={annotation.created_at} />
        </span>
        {annotation.resolved && <span className="tag green">resolved</span>}
        {mayEdit && (
          <div className="actions push">
            {children}
            <button ref={editButton} type="button" className="button quiet small" onClick={() => setMode("edit")}>
              Edit
            </button>
            <button type="button" className="button quiet small" onClick={() => setMode("delete")}>
              Delete
            </button>
          </div>
        )}
      </div>
      {mode === "edit" ? (
        <EditForm annotation={annotation} onClose={close} />
      ) : (
        <div className="said">
          {score && <strong className="score">{score}</strong>}
          {annotation.text && <LongText text={annotation.text} limit={1500} />}
          {!score && !annotation.text && <span className="muted">Bookmarked</span>}
        </div>
      )}
      {mode === "delete" && <Deletion annotation={annotation} replyCount={replyCount} onClose={close} />}
    </div>
  );
}

function Deletion({ annotation, replyCount, onClose }: EntryProps & { onClose: () => void }) {
  const write = useWrite();
  const replies = replyCount > 0 ? ` and the ${plural(replyCount, "comment")} on it` : "";
  return (
    <div className="said stack">
      <div className="row">
        <span className="danger grow" role="alert">
          Delete this {annotation.kind + replies} for everyone?
        </span>
        <button type="button" className="button small" onClick={onClose}>
          Keep
        </button>
        <button
          type="button"
          className="button small destructive"
          disabled={write.isPending}
          onClick={() => write.mutate(() => remove(annotation.id))}
        >
          Delete it
        </button>
      </div>
      <Refusal error={write.error} />
    </div>
  );
}

/** A frame later, since a dialog has no layout until it is open. */
function reveal(entry: HTMLElement | null): void {
  requestAnimationFrame(() => entry?.scrollIntoView({ block: "nearest" }));
}
