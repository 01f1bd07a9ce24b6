/** Whether the caption is on, which the browser remembers. */

import { useSyncExternalStore } from "react";

const KEY = "caption";
const listeners = new Set<() => void>();
let isOn = remembered();

export function useCaptioned(): boolean {
  return useSyncExternalStore(subscribe, () => isOn);
}

export function toggleCaption(): void {
  isOn = !isOn;
  for (const listener of listeners) listener();
  try {
    localStorage.setItem(KEY, isOn ? "on" : "off");
  } catch {
    // Storage may be blocked; the choice then lasts as long as the page.
  }
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function remembered(): boolean {
  try {
    return localStorage.getItem(KEY) !== "off";
  } catch {
    return true;
  }
}
