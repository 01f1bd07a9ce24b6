/** Answers the dashboard's reads from a recording. Each answer is JSON text, so that numbers keep their digits. */

import { ApiError } from "../../api/client";
import { decoded } from "../../api/json";
import type { Context, Step } from "../../api/types";
import { expand, type Index, type Packed, readFile } from "./files";

export type StepFile = Partial<Record<string, Packed>> & { context_tokens?: number };

const TIMELINE_VIEWS = ["overview", "decisions", "dialogue", "narration", "entities"];

function absent(what: string, why = "The server that it was exported from has it."): ApiError {
  return new ApiError(404, `This recording does not hold ${what}. ${why}`);
}

export async function answerRead(index: Index, path: string[], query: URLSearchParams): Promise<string> {
  const [kind, id, view] = path;
  if (kind === "steps" && id) return ofStep(index, id, view ?? "step", query);
  if ((kind === "runs" || kind === "sessions") && id) return ofTimeline(index, kind, id, view, query);
  if (kind === "annotations") return JSON.stringify({ annotations: annotations(index, query), next_cursor: null });
  if (kind === "diff") return diff(index, query.get("a"), query.get("b") ?? "");
  throw absent("this");
}

/** In a session, a step's index counts through all its runs. */
export function stepsOf(index: Index, kind: string, id: string): Step[] {
  if (kind === "runs") return index.steps.filter((step) => step.run_id === id);
  return index.steps.map((step, position) => ({ ...step, index: position }));
}

async function runText(index: Index, id: string): Promise<string> {
  const run = index.runs[index.run_ids.indexOf(id)];
  if (!run) throw absent("that run");
  return expand(run);
}

async function ofTimeline(index: Index, kind: string, id: string, view: string | undefined, query: URLSearchParams) {
  if (kind === "sessions" && id !== index.session_id) throw absent("that session");
  const itself = kind === "runs" ? await runText(index, id) : await expand(index.session ?? "null");
  const name = kind === "runs" ? id : "session";
  if (!view) return itself;
  if (view === "steps") return JSON.stringify({ steps: stepsOf(index, kind, id), next_cursor: null });
  if (view === "runs") return `{"runs":[${await Promise.all(index.runs.map(expand))}],"next_cursor":null}`;
  if (TIMELINE_VIEWS.includes(view)) return expand(await readFile<Packed>(`${view}/${name}`));
  if (view === "nearest-passing") throw absent("other runs to compare with", "Export a pair to share a diff.");
  if (view !== "entity") throw absent("this");
  const pages = await readFile<[string, Packed][]>(`entity/${name}`);
  const page = pages.find(([entity]) => entity === query.get("id"));
  if (!page) throw absent("a page for that entity");
  return expand(page[1]);
}

async function ofStep(index: Index, id: string, view: string, query: URLSearchParams): Promise<string> {
  if (!index.steps.some((step) => step.id === id)) throw absent("that step");
  if (view === "lineage" && query.get("text")) {
    throw absent("the lineage of any phrase", "It has that of each step's own values.");
  }
  const file = await readFile<StepFile>(`steps/${id}`);
  const isOfSession = view === "state" && index.session && ["true", "1"].includes(query.get("session") ?? "");
  const packed = file[isOfSession ? "session_state" : view];
  if (!packed) throw absent(`this step's ${view}`, "To stay small, a long recording has that for only some steps.");
  const text = await expand(packed);
  return view === "context" && file.context_tokens ? withScaledEstimates(text, file.context_tokens) : text;
}

/** As debug/estimates.py does, so that the messages' shares add up to `total`. */
function withScaledEstimates(text: string, total: number): string {
  const context = decoded(text) as Context;
  const scale = total / context.messages.reduce((sum, message) => sum + message.estimated_tokens, 0);
  let soFar = 0;
  for (const message of context.messages) {
    const given = Math.round(soFar);
    soFar += message.estimated_tokens * scale;
    message.estimated_tokens = Math.round(soFar) - given;
  }
  return JSON.stringify(context);
}

function annotations(index: Index, query: URLSearchParams) {
  const wanted = (["run_id", "step_id", "kind"] as const).filter((name) => query.get(name));
  const found = index.annotations.filter((each) => wanted.every((name) => each[name] === query.get(name)));
  return query.get("order") === "desc" ? found.reverse() : found;
}

async function diff(index: Index, a: string | null, b: string): Promise<string> {
  const isPair = index.kind === "pair" && a !== b && [a, b].every((id) => index.run_ids.includes(id ?? ""));
  if (!isPair) throw absent("that diff", "Export a pair to share a diff.");
  return expand(await readFile<Packed>(`diffs/${a}`));
}
