/** Reads and writes annotations. */

import { keepPreviousData, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { cache } from "../api/cache";
import { get, type Params, send, withParams } from "../api/client";
import type { Timeline } from "../api/timeline";
import type { Answer } from "../api/types";
import { IS_RECORDING } from "../share/recording";

export type Annotation = Answer<"Annotation">;
export type ListedThread = Answer<"Thread">;
export type Kind = Annotation["kind"];
export type Target = Partial<Pick<Annotation, "run_id" | "step_id" | "session_id" | "reply_to">>;
export type Content = Partial<Pick<Annotation, "text" | "name" | "value">>;
export type Thread = { first: Annotation; replies: Annotation[] };

/** The threads on each step, by its id, and the rest. */
export type Threads = { onSteps: Record<string, Thread[]>; onWhole: Thread[]; pages: number };

const PATH = "/api/annotations";
const REFRESH_MS = 5000;

export const targetOf = ({ kind, id }: Timeline): Target => (kind === "run" ? { run_id: id } : { session_id: id });

function threadsQuery(timeline: Timeline | null) {
  return {
    queryKey: ["annotations", timeline?.kind, timeline?.id],
    queryFn: ({ signal }: { signal?: AbortSignal }) => readThreads(timeline ? targetOf(timeline) : {}, signal),
    enabled: timeline !== null,
    staleTime: Infinity,
  };
}

/** Every reader shares one request. */
export function useThreads(timeline: Timeline | null) {
  return useQuery(threadsQuery(timeline));
}

/** Also follows what others write, which one reader on a page is enough for. */
export function useFollowedThreads(timeline: Timeline) {
  return useQuery({
    ...threadsQuery(timeline),
    staleTime: IS_RECORDING ? Infinity : 0,
    refetchInterval: ({ state }) => !IS_RECORDING && REFRESH_MS * (state.data?.pages ?? 1),
  });
}

export function latestThreads(timeline: Timeline): Promise<Threads> {
  return cache.fetchQuery(threadsQuery(timeline));
}

async function readThreads(target: Target, signal?: AbortSignal): Promise<Threads> {
  const pages: Annotation[][] = [];
  let cursor: string | null = null;
  do {
    const page: Answer<"AnnotationPage"> = await get(withParams(PATH, { ...target, cursor }), signal);
    pages.push(page.annotations);
    cursor = page.next_cursor;
  } while (cursor);

  const found: Threads = { onSteps: {}, onWhole: [], pages: pages.length };
  for (const thread of intoThreads(pages.flat())) {
    const stepId = thread.first.step_id;
    if (stepId) found.onSteps[stepId] ??= [];
    (found.onSteps[stepId ?? ""] ?? found.onWhole).push(thread);
  }
  return found;
}

/** An imported reply may lack its thread, and then stands alone. */
function intoThreads(annotations: Annotation[]): Thread[] {
  const firsts = annotations.filter((each) => !each.reply_to);
  const threads = new Map<string, Thread>(firsts.map((first) => [first.id, { first, replies: [] }]));
  for (const reply of annotations.filter((each) => each.reply_to)) {
    const thread = threads.get(reply.reply_to ?? "");
    if (thread) thread.replies.push(reply);
    else threads.set(reply.id, { first: reply, replies: [] });
  }
  return [...threads.values()];
}

export function useListedThreads(filters: Params) {
  return useInfiniteQuery({
    queryKey: ["annotations", "listed", filters],
    queryFn: ({ pageParam, signal }) =>
      get<Answer<"ThreadPage">>(withParams("/api/threads", { ...filters, cursor: pageParam }), signal),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next_cursor,
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
}

export const add = (fields: Partial<Annotation>) => send("POST", PATH, fields);
export const edit = (id: string, fields: Content & { resolved?: boolean }) => send("PATCH", `${PATH}/${id}`, fields);
export const remove = (id: string) => send("DELETE", `${PATH}/${id}`);

/** Writes go one at a time, and each ends when the page shows it. */
export function useWrite() {
  return useMutation({
    mutationFn: (write: () => Promise<unknown>) => write(),
    onSettled: () => cache.invalidateQueries({ queryKey: ["annotations"] }),
    scope: { id: "annotations" },
  });
}
