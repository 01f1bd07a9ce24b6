/** Turns the form into the `edits` of a request. */

import { decoded, isContainer } from "../../api/json";
import type { Message, Part, ToolDefinition } from "../../api/types";
import { known } from "../../context/known";
import type { Draft, Fields } from "../queries";
import { argumentsOf, parametersOf } from "../trial/trial";
import { fieldsOf, textsOf, typed, without } from "../values";
import { type Form, isInstruction, isPartEdited, partKey, type Subject } from "./form";

/** Throws if a field that must hold JSON does not. */
export function editsOf(form: Form, subject: Subject): Fields {
  if (form.inherited) return fieldsOf(decoded(form.inherited));
  const { draft } = subject;
  const tools = toolsOf(form, draft);
  const broken = tools.find(({ parameters }) => typeof parameters === "string");
  const hasNewTools = Object.keys(form.tools).length > 0;
  if (hasNewTools && broken) throw new Error(`The parameters of ${broken.name} are not a JSON object.`);
  const forcedArguments = argumentsOf(form.forcedArguments, parametersOf(tools, form.forcedTool));
  const edits = {
    ...conversationEdits(form, subject),
    model: (form.settings.model !== draft.model && form.settings.model?.trim()) || undefined,
    settings: settingsOf(form, draft),
    tools: hasNewTools ? tools : undefined,
    force_tool: form.forcedTool ? { name: form.forcedTool, arguments: forcedArguments } : undefined,
    alternative: form.alternative ?? undefined,
  };
  return Object.fromEntries(Object.entries(edits).filter(([, value]) => value !== undefined));
}

/** The tools that the fork would offer. */
export function toolsOf(form: Form, draft: Draft): ToolDefinition[] {
  const places = new Set([...Object.keys(draft.tools), ...Object.keys(form.tools)]);
  return [...places].flatMap((place) => {
    const [recorded, edited] = [draft.tools[Number(place)], form.tools[place]];
    if (!edited) return recorded ?? [];
    if (edited.isRemoved || !edited.name) return [];
    const { name, description } = edited;
    const parameters = edited.parameters.trim() ? decoded(edited.parameters) : null;
    return { type: "function", strict: null, ...recorded, name, description: description || null, parameters };
  });
}

function settingsOf(form: Form, draft: Draft): Fields | undefined {
  const recorded = textsOf(draft.settings);
  const changed = Object.entries(without(form.settings, "model")).filter(
    ([name, text]) => text !== (recorded[name] ?? ""),
  );
  if (changed.length === 0) return undefined;
  return Object.fromEntries(changed.map(([name, text]) => [name, text.trim() ? typed(text) : null]));
}

function conversationEdits(form: Form, { draft, dropped, unread }: Subject) {
  const results: Fields[] = [];
  const messages: Fields[] = [];
  const insertions = [
    ...dropped
      .filter((_, place) => form.restored.includes(place))
      .map(({ before, message: { role, parts } }) => ({ index: before, insert: true, role, parts })),
    ...form.added
      .filter(({ text }) => text !== "")
      .map(({ before, role, text }) => ({ index: before, insert: true, role, content: text })),
  ];
  // `system` replaces all the opening instructions.
  const hasOnePrompt = [...draft.messages, ...insertions].filter(isInstruction).length === 1;
  let system: string | undefined;

  draft.messages.forEach((message, index) => {
    if (form.removed.includes(index)) {
      messages.push({ index, remove: true });
      return;
    }
    let isRewritten = false;
    const parts = message.parts.map((recorded, place) => {
      const key = partKey(index, place);
      if (!isPartEdited(form, key)) return recorded;
      const part = editedPart(form, key, recorded);
      const result = known(part);
      if (result?.type !== "tool_call_response" || !namesOneCall(draft.messages, result.id)) {
        isRewritten = true;
        return part;
      }
      results.push({ tool_call_id: result.id, ...outputOf(result.response, Boolean(result.is_error)) });
      return recorded;
    });
    if (!isRewritten) return;
    const only = parts.length === 1 && parts[0] ? known(parts[0]) : null;
    if (only?.type !== "text") messages.push({ index, parts });
    else if (index === 0 && isInstruction(message) && hasOnePrompt) system = only.content;
    else messages.push({ index, content: only.content });
  });

  if (unread && isPartEdited(form, unread.stepId)) {
    const { stepId, response, isError } = unread;
    const output = outputOf(retyped(form.texts[stepId], response), isError !== form.flippedErrors.includes(stepId));
    results.push({ step_id: stepId, ...output });
  }
  messages.push(...insertions);
  return {
    system,
    messages: messages.length > 0 ? messages : undefined,
    tool_results: results.length > 0 ? results : undefined,
  };
}

function editedPart(form: Form, key: string, recorded: Part): Part {
  const part = known(recorded);
  const text = form.texts[key];
  if (part?.type === "text") return { ...part, content: text ?? part.content };
  if (part?.type === "tool_call") return { ...part, arguments: retyped(text, part.arguments) };
  if (part?.type !== "tool_call_response") return recorded;
  const is_error = Boolean(part.is_error) !== form.flippedErrors.includes(key);
  return { ...part, response: retyped(text, part.response), is_error };
}

/** What was recorded as text stays text, to the last space. */
function retyped(text: string | undefined, recorded: unknown): unknown {
  if (text === undefined) return recorded;
  return typeof recorded === "string" ? text : typed(text);
}

function outputOf(result: unknown, isError: boolean): Fields {
  const message = isContainer(result) ? JSON.stringify(result) : typeof result === "string" && result;
  return isError ? { result, error: message || "The tool failed." } : { result };
}

/** Only then can the result be edited as a tool's, which also holds for later calls like it. */
function namesOneCall(messages: Message[], id: string | null): boolean {
  const parts = messages.flatMap(({ parts }) => parts.map(known));
  return id !== null && parts.filter((part) => part?.type === "tool_call" && part.id === id).length === 1;
}
