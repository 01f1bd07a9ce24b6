/** The edits of a fork, as typed. It holds only text and differences, so that it can be kept in the browser. */

import { asText } from "../../api/json";
import type { Message, Part, ToolDefinition } from "../../api/types";
import { known } from "../../context/known";
import type { Draft } from "../queries";
import type { Texts } from "../values";

export type Added = { key: number; before: number; role: string; text: string };
export type ToolForm = { name: string; description: string; parameters: string; isRemoved: boolean };

export const BLANK_FORM = {
  /** By `partKey`, or by its step's id for a result that no call has read. */
  texts: {} as Texts,
  /** The keys of results whose being an error is the opposite of what was recorded. */
  flippedErrors: [] as string[],
  removed: [] as number[],
  added: [] as Added[],
  /** Places among the dropped messages. */
  restored: [] as number[],
  /** With the model among them. */
  settings: {} as Texts,
  /** By place. Those past the recorded tools are new. */
  tools: {} as Record<string, ToolForm>,
  forcedTool: "",
  forcedArguments: {} as Texts,
  alternative: null as number | null,
  /** The JSON of edits that were made elsewhere, which stand in for all of the above. */
  inherited: null as string | null,
};

export type Form = typeof BLANK_FORM;
export type FormProps = { form: Form; onChange: (changes: Partial<Form>) => void };

/** `before` is the place in this call's context where it stood. */
export type Dropped = { message: Message; before: number };
/** A tool's result that no model call was given. */
export type UnreadResult = { stepId: string; name: string; response: unknown; isError: boolean };
/** What is edited. `focus` is the key of the result that the editor was opened for. */
export type Subject = { stepId: string; draft: Draft; dropped: Dropped[]; focus?: string; unread?: UnreadResult };

export const partKey = (message: number, part: number) => `${message}.${part}`;

export const isInstruction = ({ role }: { role: string }) => role === "system" || role === "developer";

/** Null for a part that cannot be typed over. */
export function textOf(recorded: Part): string | null {
  const part = known(recorded);
  if (part?.type === "text") return part.content;
  if (part?.type === "tool_call") return asText(part.arguments ?? {});
  return part?.type === "tool_call_response" ? asText(part.response, 2) : null;
}

export function isPartEdited(form: Form, key: string): boolean {
  return key in form.texts || form.flippedErrors.includes(key);
}

export function toolFormOf({ name, description, parameters }: ToolDefinition): ToolForm {
  const schema = parameters === null ? "" : asText(parameters, 2);
  return { name, description: description ?? "", parameters: schema, isRemoved: false };
}
