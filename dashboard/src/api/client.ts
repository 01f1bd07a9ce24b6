import { parseWithPayloads } from "./json";

const NO_ANSWER = "The server does not answer. Check that agent-debugger is still running.";

export class ApiError extends Error {
  /** Null when the server gave no answer at all. */
  readonly status: number | null;
  /** How long the server asked to be left alone. */
  readonly waitSeconds: number | null;

  constructor(status: number | null, detail: string, waitSeconds: number | null = null) {
    super(detail);
    this.status = status;
    this.waitSeconds = waitSeconds;
  }
}

export function hasStatus(error: unknown, status: number | null): boolean {
  return error instanceof ApiError && error.status === status;
}

export type Params = Record<string, string | number | null | undefined>;

/** The one parameter that may be given several times. Its values are held as one text, joined by `AND`. */
export const REPEATED = "lacks";
export const AND = "\n";
export const valuesOf = (joined: Params[string]) => (joined ? String(joined).split(AND) : []);

/** The path with its query, which leaves out what is unset or empty. */
export function withParams(path: string, params: Params): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) {
    if (name === REPEATED) for (const each of valuesOf(value)) query.append(name, each);
    else if (value != null && value !== "") query.set(name, String(value));
  }
  return query.size ? `${path}?${query}` : path;
}

export async function get<Answer>(path: string, signal?: AbortSignal): Promise<Answer> {
  return JSON.parse(await request(path, { signal }));
}

/** Slower than `get`, but recorded numbers keep their digits. */
export async function getWithPayloads<Answer>(path: string, signal?: AbortSignal): Promise<Answer> {
  return (await parseWithPayloads(await request(path, { signal }))) as Answer;
}

export async function send<Answer>(
  method: "POST" | "PUT" | "PATCH" | "DELETE",
  path: string,
  body?: object,
): Promise<Answer> {
  const content = body && asContent(body);
  return JSON.parse((await request(path, { method, ...content })) || "null");
}

export async function postWithPayloads<Answer>(path: string, body: object, signal?: AbortSignal): Promise<Answer> {
  return (await parseWithPayloads(await request(path, { method: "POST", signal, ...asContent(body) }))) as Answer;
}

function asContent(body: object): RequestInit {
  return { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
}

/** Posts a file's bytes. Unlike `fetch`, XMLHttpRequest tells how much has been sent. */
export function upload<Answer>(path: string, file: Blob, onSent: (share: number) => void): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const post = new XMLHttpRequest();
    post.open("POST", path);
    post.setRequestHeader("Content-Type", "application/octet-stream");
    post.upload.onprogress = ({ loaded, total }) => onSent(total ? loaded / total : 1);
    post.onerror = () => reject(new ApiError(null, NO_ANSWER));
    post.onload = () => {
      if (post.status === 200) resolve(JSON.parse(post.responseText));
      else reject(refusal(post.status, post.responseText));
    };
    post.send(file);
  });
}

async function request(path: string, options: RequestInit): Promise<string> {
  let response: Response;
  let text: string;
  try {
    response = await fetch(path, options);
    text = await response.text();
  } catch {
    throw new ApiError(null, NO_ANSWER);
  }
  if (!response.ok) throw refusal(response.status, text, response.headers.get("Retry-After"));
  return text;
}

function refusal(status: number, text: string, retryAfter?: string | null): ApiError {
  return new ApiError(status, problemDetail(text) ?? `The server answered ${status}.`, Number(retryAfter) || null);
}

function problemDetail(text: string): string | null {
  try {
    const { detail } = JSON.parse(text);
    return typeof detail === "string" ? detail : null;
  } catch {
    return null;
  }
}
