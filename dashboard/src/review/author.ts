/** The name that this browser writes under: null until it was asked for, and empty for none. */

import { useSyncExternalStore } from "react";

const KEY = "author";
const listeners = new Set<() => void>();
let author = stored();

export function useAuthor(): string | null {
  return useSyncExternalStore(subscribe, () => author);
}

export function rememberAuthor(name: string): void {
  author = name;
  for (const listener of listeners) listener();
  try {
    localStorage.setItem(KEY, name);
  } catch {
    // Where site data is blocked, the name lasts until the next reload.
  }
}

function stored(): string | null {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
