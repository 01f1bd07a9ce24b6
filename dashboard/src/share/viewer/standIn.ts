/** Takes the server's place, so that the dashboard's pages and player run as they are and nothing leaves the page. */

import { ApiError } from "../../api/client";
import { answerRead, stepsOf } from "./answers";
import type { Index } from "./files";
import { type Control, LocalReplay } from "./LocalReplay";

const replays = new Map<string, LocalReplay>();
let started = 0;

export function standInForServer(index: Index): void {
  window.fetch = (address, options) => respond(index, String(address), options ?? {});
  Object.assign(window, { EventSource: ReplayStream });
}

async function respond(index: Index, address: string, { method = "GET", body }: RequestInit): Promise<Response> {
  const [path, query] = parsed(address);
  try {
    if (method === "GET") return new Response(await answerRead(index, path, query));
    return Response.json(answerWrite(index, method, path, JSON.parse(String(body ?? "{}"))));
  } catch (error) {
    if (error instanceof ApiError) return Response.json({ detail: error.message }, { status: error.status ?? 500 });
    return Response.json({ detail: "This part of the recording is damaged. Export it again." }, { status: 500 });
  }
}

function answerWrite(index: Index, method: string, [kind = "", id = "", action]: string[], body: Control): unknown {
  const replay = kind === "replay" && replays.get(id);
  if (replay && method === "DELETE") return replays.delete(id) && replay.control({ action: "pause" });
  if (replay) return replay.control(body);
  if (action !== "replay") throw new ApiError(409, "This is a recording, so nothing in it can be changed.");
  const session_id = String(++started);
  replays.set(session_id, new LocalReplay(stepsOf(index, kind, id), body));
  return { session_id };
}

class ReplayStream extends EventTarget {
  readonly #replay: LocalReplay | undefined;

  constructor(address: string) {
    super();
    this.#replay = replays.get(parsed(address)[0][1] ?? "");
    // By then its listeners have been added.
    queueMicrotask(() => this.#replay?.watch(this));
  }

  close(): void {
    this.#replay?.watchers.delete(this);
  }
}

/** The segments after `/api/`, and the query. */
function parsed(address: string): [string[], URLSearchParams] {
  const [, path = "", query] = /^([^?]*)(.*)/.exec(address) ?? [];
  return [path.split("/").slice(2).map(decodeURIComponent), new URLSearchParams(query)];
}
