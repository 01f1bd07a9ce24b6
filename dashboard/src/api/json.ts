/** JSON whose numbers keep their digits: `599.0` stays `599.0`, and an id past 2^53 stays whole. */

/** A number that a JavaScript number would print differently. `JSON.stringify` writes it as it was read. */
export type ExactNumber = { readonly rawJSON: string };

declare global {
  interface JSON {
    rawJSON?(text: string): ExactNumber;
    isRawJSON?(value: unknown): boolean;
  }
}

const LONG_ANSWER = 1_000_000;

/** The fields of an answer that hold what an agent recorded. Numbers elsewhere are ours, and are computed with. */
const RECORDED_FIELDS = new Set([
  "alternatives",
  "arguments",
  "available_tools",
  "changes",
  "content",
  "conversation",
  "declared",
  "details",
  "dropped",
  "edits",
  "input",
  "messages",
  "metadata",
  "output",
  "reply",
  "request",
  "run_changes",
  "settings",
  "setup_changes",
  "span",
  "state",
  "state_patch",
  "tools",
  "value",
]);

function isExactNumber(value: unknown): value is ExactNumber {
  return JSON.isRawJSON?.(value) ?? false;
}

export function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !isExactNumber(value);
}

/** A long answer is parsed in stages, between which the page can respond. */
export async function parseWithPayloads(text: string): Promise<unknown> {
  if (text.length < LONG_ANSWER || !JSON.rawJSON) return parseExactly(text, false);
  const pause = () => new Promise((resolve) => setTimeout(resolve));
  const marked = withMarkedNumbers(text);
  await pause();
  const parsed = JSON.parse(marked);
  await pause();
  const answer = withoutMarks(parsed, false, new Map());
  await pause();
  return answer;
}

/** The object or array that a string holds as JSON; any other value as it is. */
export function decoded(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    // Marking would turn `{1.0: 2}`, which is no JSON, into JSON.
    JSON.parse(value);
    return parseExactly(value, true);
  } catch {
    return value;
  }
}

export function asText(value: unknown, indent?: number): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? null, null, indent);
}

/** Stands before a number's digits while it travels through `JSON.parse` as a string. No recorded text can guess it. */
const MARK = `#${Math.random().toString(36).slice(2)}#`;

/** A reviver would do the same, but takes several times as long on a large payload. */
function parseExactly(text: string, isRecorded: boolean): unknown {
  const marked = JSON.rawJSON ? withMarkedNumbers(text) : text;
  return marked.length === text.length ? JSON.parse(text) : withoutMarks(JSON.parse(marked), isRecorded, new Map());
}

function withMarkedNumbers(json: string): string {
  const pieces = [];
  let copied = 0;
  for (let at = 0; at < json.length; ) {
    const character = json.charAt(at);
    if (character === '"') {
      at = endOfString(json, at);
    } else if (character === "-" || (character >= "0" && character <= "9")) {
      const source = numberAt(json, at);
      if (source !== String(Number(source))) {
        pieces.push(json.slice(copied, at), `"${MARK}${source}"`);
        copied = at + source.length;
      }
      at += source.length;
    } else {
      at++;
    }
  }
  return pieces.join("") + json.slice(copied);
}

const REST_OF_NUMBER = /[\d.eE+-]*/y;

function numberAt(json: string, start: number): string {
  REST_OF_NUMBER.lastIndex = start;
  REST_OF_NUMBER.test(json);
  return json.slice(start, REST_OF_NUMBER.lastIndex);
}

function endOfString(json: string, start: number): number {
  let quote = json.indexOf('"', start + 1);
  while (quote >= 0 && isEscaped(json, quote)) quote = json.indexOf('"', quote + 1);
  return quote < 0 ? json.length : quote + 1;
}

function isEscaped(json: string, position: number): boolean {
  let backslashes = 0;
  while (json[position - backslashes - 1] === "\\") backslashes++;
  return backslashes % 2 === 1;
}

/** Changes the value in place. Exact numbers are slow to make, so equal ones are shared through `made`. */
function withoutMarks(value: unknown, isRecorded: boolean, made: Map<string, unknown>): unknown {
  if (typeof value === "string" && value.startsWith(MARK)) {
    const source = value.slice(MARK.length);
    if (!isRecorded) return Number(source);
    if (!made.has(source)) made.set(source, JSON.rawJSON?.(source));
    return made.get(source);
  }
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length; at++) value[at] = withoutMarks(value[at], isRecorded, made);
  } else if (typeof value === "object" && value !== null) {
    const fields = value as Record<string, unknown>;
    for (const key in fields) {
      const field = fields[key];
      const mayHoldMark = typeof field === "string" || (typeof field === "object" && field !== null);
      const restored = mayHoldMark ? withoutMarks(field, isRecorded || RECORDED_FIELDS.has(key), made) : field;
      if (restored !== field) fields[key] = restored;
    }
  }
  return value;
}
