/** How a fork or a blame is run and judged, as typed and as sent. */

import type { ToolDefinition } from "../../api/types";
import type { Fields, Fork } from "../queries";
import { fieldsOf, type Texts, textsOf, typed } from "../values";

export const BLANK_TRIAL = {
  samples: "",
  control: false,
  tool: "",
  arguments: {} as Texts,
  tool_absent: "",
  text_present: "",
  text_absent: "",
  no_error: false,
  closer_to: null as unknown,
  model: "",
  max_cost_usd: "",
  max_steps: "",
  max_differences: "",
  concurrency: "",
  timeout_seconds: "",
  results_from: [] as string[],
  replay_user: false,
  webhook: true,
};

export type Trial = typeof BLANK_TRIAL;
export type TrialProps = { trial: Trial; onChange: (changes: Partial<Trial>) => void };

const NUMBERS = ["samples", "max_cost_usd", "max_steps", "max_differences", "concurrency", "timeout_seconds"] as const;

export function requestOf(trial: Trial, tools: ToolDefinition[]): Fields {
  const numbers = NUMBERS.filter((name) => trial[name] !== "").map((name) => [name, Number(trial[name])]);
  return {
    ...Object.fromEntries(numbers),
    check: checkOf(trial, tools),
    model: trial.model.trim() || undefined,
    results_from: trial.results_from,
    replay_user: trial.replay_user,
    webhook: trial.webhook ? undefined : false,
  };
}

export function checkOf(trial: Trial, tools: ToolDefinition[]): Fields | undefined {
  const { tool, tool_absent, text_present, text_absent, no_error, closer_to } = trial;
  const given = tool && argumentsOf(trial.arguments, parametersOf(tools, tool));
  const check = { tool, arguments: given, tool_absent, text_present, text_absent, no_error, closer_to };
  const conditions = Object.entries(check).filter(([, value]) => value);
  return conditions.length > 0 ? Object.fromEntries(conditions) : undefined;
}

/** The schema of each of a tool's parameters. */
export function parametersOf(tools: ToolDefinition[], name: string): Fields {
  return fieldsOf(fieldsOf(tools.find((tool) => tool.name === name)?.parameters).properties);
}

/** A parameter that takes text gets text, even if it looks like a number. */
export function argumentsOf(texts: Texts, parameters: Fields): Fields | undefined {
  const given = Object.entries(texts)
    .filter(([, text]) => text !== "")
    .map(([name, text]) => {
      const value = typed(text);
      return [name, fieldsOf(parameters[name]).type === "string" && typeof value !== "string" ? text : value];
    });
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

/** How a fork was asked for. */
export function trialOf({ check, arms, options }: Fork): Trial {
  const numbers = NUMBERS.filter((name) => name in options).map((name) => [name, String(options[name])]);
  return {
    ...BLANK_TRIAL,
    ...options,
    ...Object.fromEntries(numbers),
    ...check,
    arguments: textsOf(check?.arguments),
    control: arms.some((arm) => arm.is_control),
  };
}
