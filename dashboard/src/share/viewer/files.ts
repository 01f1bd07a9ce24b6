/** Reads a recording's files, as debug/export/recording/ writes them. */

import { ApiError } from "../../api/client";
import type { Answer, Notice, Step } from "../../api/types";

/** JSON text in which a reference to a shared piece stands between two line breaks. */
export type Packed = string;

export type Index = {
  title: string;
  kind: "run" | "session" | "pair" | "runs";
  exported_at: string;
  session_id: string | null;
  run_ids: string[];
  cannot_show: Notice[];
  runs: Packed[];
  session: Packed | null;
  annotations: Answer<"Annotation">[];
  steps: Step[];
};

declare global {
  interface Window {
    /** A site's scripts put their files here. */
    agentDebuggerRecording: Record<string, unknown>;
  }
}

const opened = new Map<string, Promise<unknown>>();

export function readFile<File>(name: string): Promise<File> {
  const file = opened.get(name) ?? open(name);
  opened.set(name, file);
  file.catch(() => opened.delete(name));
  return file as Promise<File>;
}

export async function expand(packed: Packed): Promise<string> {
  if (!packed.includes("\n")) return packed;
  const parts = packed.split("\n").map((part, at) => (at % 2 ? sharedPiece(part).then(expand) : part));
  return (await Promise.all(parts)).join("");
}

async function sharedPiece(reference: string): Promise<Packed> {
  const [file, place] = reference.split(".");
  return (await readFile<Packed[]>(`shared/${file}`))[Number(place)] ?? "null";
}

async function open(name: string): Promise<unknown> {
  const inPage = document.getElementById(`file:${name}`);
  if (inPage) return JSON.parse(inPage.textContent);
  // A page that was opened from a folder may load a script, but may not fetch.
  const script = Object.assign(document.createElement("script"), { src: `data/${name}.js`, charset: "utf-8" });
  await new Promise((resolve) => {
    script.onload = script.onerror = resolve;
    document.head.append(script);
  });
  script.remove();
  const file = window.agentDebuggerRecording[name];
  if (file) return file;
  throw new ApiError(410, `The file data/${name}.js could not be read. Unpack the whole zip, and open index.html.`);
}
