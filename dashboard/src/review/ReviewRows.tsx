import "./rows.css";
import { Link } from "wouter";
import { useMay } from "../access/roles";
import { Ago } from "../ui/Ago";
import { Refusal } from "../ui/Callout";
import { oneLine, plural, shortId } from "../ui/format";
import { useKeys } from "../ui/useKeys";
import { useParams } from "../ui/useParams";
import { type Annotation, edit, type ListedThread, useWrite } from "./annotations";
import { gistOf, KindBadge } from "./Kinds";
import { annotationLink } from "./links";

export function ReviewRows({ threads }: { threads: ListedThread[] }) {
  const { q } = useParams();
  const mayResolve = useMay("edit");
  const write = useWrite();
  useKeys({ x: () => document.activeElement?.closest(".review-rows li")?.querySelector("button")?.click() });

  function toggle({ id, resolved }: Annotation, row: Element | null) {
    // The row is about to leave the list, and would take the focus with it.
    const neighbour = (row?.nextElementSibling ?? row?.previousElementSibling)?.querySelector("a");
    if (row?.contains(document.activeElement)) neighbour?.focus();
    write.mutate(() => edit(id, { resolved: !resolved }));
  }

  return (
    <>
      <Refusal error={write.error} />
      <ul className="review-rows" aria-label="Items">
        {threads.map((thread) => (
          <li key={thread.annotation.id}>
            <Link href={annotationLink(thread.annotation, { q })} data-row>
              <Summary thread={thread} />
            </Link>
            {mayResolve && (thread.annotation.kind !== "score" || thread.annotation.resolved) && (
              <button
                type="button"
                className="button small"
                onClick={(event) => toggle(thread.annotation, event.currentTarget.closest("li"))}
              >
                {thread.annotation.resolved ? "Reopen" : "Resolve"}
              </button>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}

function Summary({ thread }: { thread: ListedThread }) {
  const { annotation, last_reply: reply, reply_count: replies } = thread;
  return (
    <>
      <KindBadge kind={annotation.kind} />
      <div className="grow">
        <div className="row">
          <span className="words">{oneLine(gistOf(annotation))}</span>
          {annotation.resolved && <span className="tag green">resolved</span>}
        </div>
        <div className="clip muted about">
          {annotation.author && `${oneLine(annotation.author)}, `}
          <Ago time={annotation.created_at} />, on <Place thread={thread} />
        </div>
        {reply && (
          <div className="row about">
            <span className="tag">{plural(replies, "comment")}</span>
            <span className="clip">{oneLine([reply.author, reply.text].filter(Boolean).join(": "))}</span>
          </div>
        )}
      </div>
    </>
  );
}

function Place({ thread: { annotation, step, agent, run_name } }: { thread: ListedThread }) {
  if (annotation.session_id) {
    return (
      <>
        the session <strong>{oneLine(annotation.session_id)}</strong>
      </>
    );
  }
  const run = oneLine(agent ?? run_name ?? "");
  return (
    <>
      {annotation.step_id ? (
        <>
          <strong className={step?.status === "error" ? "danger" : ""}>{oneLine(step?.name ?? "a step")}</strong> in{" "}
          {run}
        </>
      ) : (
        <>
          the run <strong>{run}</strong>
        </>
      )}{" "}
      <span className="mono">{shortId(annotation.run_id ?? "")}</span>
    </>
  );
}
