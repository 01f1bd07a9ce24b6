import { useState } from "react";

/** For when the browser's storage is full or switched off. */
const inMemory = new Map<string, object>();

export function kept<Value extends object>(key: string): Value | null {
  try {
    return (inMemory.get(key) as Value | undefined) ?? JSON.parse(sessionStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

export function keep(key: string, value: object): void {
  inMemory.set(key, value);
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // It then lasts until the page is reloaded.
  }
}

/** A form that outlives a reload, or a visit to another page, for as long as the tab is open. */
export function useKept<Value extends object>(key: string, opening: (saved: Value | null) => Value) {
  const [value, setValue] = useState(() => {
    const first = opening(kept<Value>(key));
    keep(key, first);
    return first;
  });

  function change(changes: Partial<Value>) {
    const changed = { ...value, ...changes };
    keep(key, changed);
    setValue(changed);
  }

  return [value, change] as const;
}
