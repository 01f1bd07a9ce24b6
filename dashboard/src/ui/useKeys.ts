import { useEffectEvent, useLayoutEffect } from "react";

const TYPING = "input:not([type=checkbox], [type=radio], [type=range]), textarea, select";

/** Page-wide shortcuts, by `KeyboardEvent.key`. "Mod+k" stands for Ctrl or Cmd, and works while typing too. */
export function useKeys(actions: Record<string, () => void>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented) return;
    // AltGr, which many layouts need for [ and ], arrives as Ctrl with Alt.
    const modified = (event.ctrlKey || event.metaKey) && !event.altKey;
    const action = actions[modified ? `Mod+${event.key}` : event.key];
    if (!action || (!modified && isTaken(event))) return;
    event.preventDefault();
    action();
  });

  // Before the paint, so that whatever can be seen already hears its keys.
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, []);
}

/** Whether a dialog, the focused control, or the browser, has its own use for the key. */
function isTaken({ key, target, altKey }: KeyboardEvent): boolean {
  if (document.querySelector("dialog[open]")) return true;
  if (!(target instanceof Element)) return false;
  if (target.matches(TYPING)) return true;
  if (key === "Enter") return target.matches("a, button, summary");
  if (key === " ") return target.matches("button, summary, [type=checkbox], [type=radio]");
  return key.length > 1 && (altKey || target.matches("[type=range], [type=radio]"));
}
