import { useState } from "react";

/** `id` is new after every change, so that only a true retry repeats it. */
export type Draft = { id: string; isScore: boolean; text: string; name: string; value: string };

/** Outside React, since the form goes away whenever another step is selected. */
const unsent = new Map<string, Draft>();

export function useDraft(key: string, start: Partial<Draft> = {}) {
  const blank = () => ({ id: newId(), isScore: false, text: "", name: "", value: "", ...start });
  const [draft, setDraft] = useState(() => unsent.get(key) ?? blank());

  function change(changes: Partial<Draft>) {
    const changed = { ...draft, ...changes, id: newId() };
    unsent.set(key, changed);
    setDraft(changed);
  }

  function clear() {
    unsent.delete(key);
    setDraft(blank());
  }

  return { draft, change, clear };
}

/** Not `randomUUID`, which a page served over plain HTTP lacks. */
function newId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
