/** A rule as a form holds it, and in words. */

import type { Answer } from "../../api/types";
import { count, duration } from "../../ui/format";

export type Rule = Answer<"Rule">;
export type Draft = Record<keyof Rule, string>;

const TEXTS = ["name", "agent", "never_tool", "tool", "only_after"] as const;

/** `scale` is how many of the API's units make one of the form's. */
export const BUDGETS = [
  { key: "max_cost_usd", label: "Cost, in dollars", scale: 1, said: (limit: number) => `$${limit}` },
  { key: "max_tokens", label: "Tokens", scale: 1, said: (limit: number) => `${count(limit)} tokens` },
  { key: "max_duration_ms", label: "Seconds", scale: 1000, said: duration },
  { key: "max_steps", label: "Steps", scale: 1, said: (limit: number) => `${count(limit)} steps` },
  { key: "max_llm_calls", label: "Model calls", scale: 1, said: (limit: number) => `${count(limit)} model calls` },
  { key: "max_tool_calls", label: "Tool calls", scale: 1, said: (limit: number) => `${count(limit)} tool calls` },
] as const;

export function draftOf(rule?: Rule): Draft {
  const texts = TEXTS.map((key) => [key, rule?.[key] ?? ""]);
  const limits = BUDGETS.map(({ key, scale }) => [key, rule?.[key] == null ? "" : String(rule[key] / scale)]);
  return { ...Object.fromEntries([...texts, ...limits]), ...(rule && isNamedByServer(rule) && { name: "" }) };
}

/** Such a name describes the rule, so it must follow an edit. */
export function isNamedByServer({ name, agent, never_tool, tool, only_after }: Rule): boolean {
  const tools = [never_tool && `never ${never_tool}`, tool && `${tool} only after ${only_after}`].filter(Boolean);
  const withoutBudgets = name?.replace(
    /(, )?at most \$?\d[\d,.e+-]*( (s|steps|tokens|(model|tool) calls)\b)?,? ?/g,
    "",
  );
  return withoutBudgets === (agent ? `${agent}: ` : "") + tools.join(", ");
}

export function ruleOf(draft: Draft): Rule {
  const texts = TEXTS.map((key) => [key, draft[key].trim() || null]);
  const limits = BUDGETS.map(({ key, scale }) => [key, draft[key].trim() ? Number(draft[key]) * scale : null]);
  return Object.fromEntries([...texts, ...limits]);
}

/** What must still be filled in or put right, before the server is asked. */
export function problemOf(rule: Rule): string | null {
  const wrong = BUDGETS.find(({ key }) => !(Number.isFinite(rule[key] ?? 0) && (rule[key] ?? 0) >= 0));
  if (wrong) return `“${wrong.label}” takes a number from 0 up, such as 20 or 0.5.`;
  if (!rule.tool !== !rule.only_after)
    return "Name both tools: the one to hold back, and the one that must come first.";
  return demandsOf(rule).length === 0 ? "Fill in any part, to see which runs would break it." : null;
}

export function demandsOf(rule: Rule): string[] {
  const limits = BUDGETS.flatMap(({ key, said }) => (rule[key] === null ? [] : [said(rule[key])]));
  return [
    rule.never_tool && `never call ${rule.never_tool}`,
    rule.tool && `call ${rule.tool} only after ${rule.only_after}`,
    limits.length > 0 && `take at most ${limits.join(" and ")}`,
  ].filter((demand) => typeof demand === "string");
}
