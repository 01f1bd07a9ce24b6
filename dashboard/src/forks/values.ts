/** Between what is typed in a field and what is sent. Numbers keep their digits. */

import { asText, decoded, isContainer } from "../api/json";
import type { Fields } from "./queries";

export type Texts = Record<string, string>;

/** The value of JSON; any other text as it is. */
export function typed(text: string): unknown {
  const list = decoded(`[${text}]`);
  return Array.isArray(list) && list.length === 1 ? list[0] : text;
}

/** Text that `typed` reads back as this value. */
export function untyped(value: unknown): string {
  return typeof value === "string" && typed(value) !== value ? JSON.stringify(value) : asText(value);
}

export function fieldsOf(value: unknown): Fields {
  return isContainer(value) && !Array.isArray(value) ? value : {};
}

export function textsOf(value: unknown): Texts {
  return Object.fromEntries(Object.entries(fieldsOf(value)).map(([name, each]) => [name, untyped(each)]));
}

export function without<Value>(all: Record<string, Value>, key: string): Record<string, Value> {
  return Object.fromEntries(Object.entries(all).filter(([name]) => name !== key));
}

export function flipped<Item>(items: Item[], item: Item): Item[] {
  return items.includes(item) ? items.filter((each) => each !== item) : [...items, item];
}
