/** Moves the focus down or up a list whose links carry `data-row`, so that Enter opens the focused one. */
export function focusRow(by: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>("[data-row]")];
  const current = rows.findIndex((row) => row.closest("tr, li")?.contains(document.activeElement));
  rows[Math.max(0, Math.min(rows.length - 1, current + by))]?.focus();
}

export const ROW_KEYS = { j: () => focusRow(1), k: () => focusRow(-1) };

export function pressInFocusedRow(selector: string): void {
  document.activeElement?.closest("tr, li")?.querySelector<HTMLElement>(selector)?.click();
}
