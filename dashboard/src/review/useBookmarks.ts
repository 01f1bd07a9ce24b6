import { use, useState } from "react";
import { SignedIn } from "../access/roles";
import type { Timeline } from "../api/timeline";
import { setParams } from "../ui/useParams";
import { add, latestThreads, remove, type Threads, targetOf, useThreads, useWrite } from "./annotations";
import { useAuthor } from "./author";
import { showing } from "./links";

/** Sets and removes this person's bookmarks: on a step or, for null, on the timeline itself. */
export function useBookmarks(timeline: Timeline) {
  const author = useAuthor()[0] || null;
  const tokenName = use(SignedIn)?.name;
  const threads = useThreads(timeline).data;
  const write = useWrite();
  const [outcome, setOutcome] = useState("");

  function find({ onSteps, onWhole }: Threads, stepId: string | null) {
    const here = stepId ? onSteps[stepId] : onWhole.filter(({ first }) => timeline.kind === "run" || first.session_id);
    // One with no name, or the token's, may be from before this person gave theirs.
    return here?.find(({ first }) => first.kind === "bookmark" && [author, tokenName, null].includes(first.author));
  }

  async function toggle(stepId: string | null) {
    const found = find(await latestThreads(timeline), stepId);
    if (!found) {
      await add({ ...(stepId ? { step_id: stepId } : targetOf(timeline)), kind: "bookmark", author });
      setOutcome("Bookmarked");
    } else if (found.first.text || found.replies.length > 0) {
      // A key must not throw away what someone wrote.
      setParams(showing(found.first));
    } else {
      await remove(found.first.id);
      setOutcome("Bookmark removed");
    }
  }

  return {
    hasOwn: threads !== undefined && find(threads, null) !== undefined,
    toggle: (stepId: string | null) => write.mutate(() => toggle(stepId)),
    outcome,
    error: write.error,
    dismissError: write.reset,
  };
}
