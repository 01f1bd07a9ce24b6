import type { Source, TracedValue } from "./queries";

const MOST_MARKED_WORDS = 12;
const RANKS: TracedValue["verdict"][] = ["invented", "traced", "unknown", "composed", "trivial"];

export const VERDICTS: Record<Exclude<TracedValue["verdict"], "traced">, { tag: string; meaning: string }> = {
  invented: {
    tag: "no source",
    meaning: "No message, tool result or document held it before the model said it. It was worked out or made up.",
  },
  composed: { tag: "the model's words", meaning: "The model wrote this text itself." },
  trivial: { tag: "not traced", meaning: "True, false, null and empty values are found anywhere." },
  unknown: { tag: "not found", meaning: "It is not in what was recorded up to here, and its origin is unknown." },
};

export const MATCHES: Record<Source["match"], string> = {
  same: "The same value stands there.",
  short: "It is so short that it may be there by chance.",
  respelled: "It stands there in another case, punctuation or format.",
  reworded: "A text with much the same words stands there.",
};

export function placeOf({ kind, step_name: name }: Source): string {
  const places: Record<Source["kind"], string> = {
    user_message: "the user's message",
    system_prompt: "the system prompt",
    tool_definition: "a tool's definition",
    tool_result: `the result of ${name}`,
    document: `a document from ${name}`,
    memory: `memory, by ${name}`,
    sub_agent: `the sub-agent ${name}`,
    event: `the step ${name}`,
  };
  return places[kind];
}

/** A search that marks the text, or its first words. */
export function phraseQuery(text: string): string | null {
  const words = [...text.slice(0, 400).matchAll(/[\p{L}\p{M}\p{N}]+/gu)];
  const last = words.slice(0, MOST_MARKED_WORDS).at(-1);
  return last ? `"${text.slice(words[0]?.index, last.index + last[0].length).replaceAll('"', " ")}"` : null;
}

export function flaggedFirst(values: TracedValue[]): TracedValue[] {
  return values.toSorted((one, other) => RANKS.indexOf(one.verdict) - RANKS.indexOf(other.verdict));
}
