/** The name that this browser writes under. Each named token has its own, which starts as the token's. */

import { use, useSyncExternalStore } from "react";
import { SignedIn } from "../access/roles";

const listeners = new Set<() => void>();
const chosen = new Map<string, string>();

/** The name is null until it was asked for, and empty for none. */
export function useAuthor(): [string | null, (name: string) => void] {
  const session = use(SignedIn);
  // The server's own token is called "admin", whoever holds it.
  const tokenName = session?.token_required && session.name !== "admin" ? session.name : null;
  const key = tokenName ? `author as ${tokenName}` : "author";
  const name = useSyncExternalStore(subscribe, () => chosen.get(key) ?? stored(key));
  return [name || (tokenName ?? name), (next) => remember(key, next)];
}

function remember(key: string, name: string): void {
  chosen.set(key, name);
  for (const listener of listeners) listener();
  try {
    localStorage.setItem(key, name);
  } catch {
    // Where site data is blocked, the name lasts until the next reload.
  }
}

function stored(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
