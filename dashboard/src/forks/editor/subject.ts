/** Finds the model call to edit, from that call's step or a tool's. */

import { useQuery } from "@tanstack/react-query";
import { cache } from "../../api/cache";
import { getWithPayloads } from "../../api/client";
import { asText, decoded } from "../../api/json";
import { stepPath } from "../../api/queries";
import type { Context, FullStep, Message, Step } from "../../api/types";
import { known } from "../../context/known";
import { draftQuery } from "../queries";
import { type Dropped, partKey, type Subject } from "./form";

/** Other agents' calls may come between a tool and the call that reads its result. */
const CALLS_TRIED = 8;

export function useSubject(stepId: string, steps: Step[]) {
  return useQuery({
    queryKey: ["fork subject", stepId],
    queryFn: async (): Promise<Subject> => {
      const found = await callFor(stepId, steps);
      return { ...found, dropped: found.draft.available ? await droppedBy(found.stepId) : [] };
    },
    staleTime: Infinity,
    gcTime: 0,
  });
}

const draftOf = (stepId: string) => cache.fetchQuery(draftQuery(stepId));

async function callFor(stepId: string, steps: Step[]): Promise<Omit<Subject, "dropped">> {
  const type = steps.find(({ id }) => id === stepId)?.type;
  if (type !== "tool_call" && type !== "tool_result") return { stepId, draft: await draftOf(stepId) };

  const tool = await getWithPayloads<FullStep>(stepPath(stepId));
  const calls = steps.filter((step) => step.type === "llm_call" && !step.plumbing);
  const own = calls.filter(({ agent }) => agent === tool.agent);
  const candidates = own.length > 0 ? own : calls;
  for (const { id } of candidates.filter(({ index }) => index > tool.index).slice(0, CALLS_TRIED)) {
    const draft = await draftOf(id);
    const focus = keyOfResult(draft.messages, tool);
    if (focus) return { stepId: id, draft, focus };
  }
  const askerId = candidates.findLast(({ index }) => index < tool.index)?.id ?? stepId;
  const unread = { stepId, name: tool.name, response: tool.output ?? tool.error ?? "", isError: tool.error !== null };
  return { stepId: askerId, draft: await draftOf(askerId), focus: stepId, unread };
}

/** The latest result of that tool, or better, the one with the step's arguments or output. */
function keyOfResult(messages: Message[], tool: FullStep): string | undefined {
  const isSame = (one: unknown, other: unknown) => asText(decoded(one)) === asText(decoded(other));
  const calls = new Map<string | null, { name: string; arguments: unknown }>();
  const found: { key: string; likeness: number }[] = [];
  messages.forEach(({ parts }, index) => {
    parts.map(known).forEach((part, place) => {
      if (part?.type === "tool_call") calls.set(part.id, part);
      if (part?.type !== "tool_call_response") return;
      const call = calls.get(part.id);
      const signs = [isSame(call?.arguments, tool.input ?? {}), isSame(part.response, tool.output)];
      if ((part.name ?? call?.name) === tool.name) {
        found.push({ key: partKey(index, place), likeness: signs.filter(Boolean).length });
      }
    });
  });
  return found.sort((one, other) => one.likeness - other.likeness).at(-1)?.key;
}

/** Each goes back after the last message before it that this call still has. */
async function droppedBy(stepId: string): Promise<Dropped[]> {
  const contextOf = (id: string) => getWithPayloads<Context>(`${stepPath(id)}/context`);
  const { dropped, messages, previous_step_id } = await contextOf(stepId);
  if (dropped.length === 0 || !previous_step_id) return [];
  const survivors = messages.flatMap(({ change }, index) => (change === "new" ? [] : index));
  const wording = ({ role, parts }: Pick<Message, "role" | "parts">) => JSON.stringify([role, parts]);
  const earlier = (await contextOf(previous_step_id)).messages.map(wording);
  let stoodAt = -1;
  return dropped.map((message, place) => {
    stoodAt = Math.max(stoodAt + 1, earlier.indexOf(wording(message), stoodAt + 1));
    return { message, before: (survivors[stoodAt - place - 1] ?? -1) + 1 };
  });
}
