/** Filters in plain words. */

import { valuesOf } from "../api/client";
import { moment } from "../ui/format";
import { METADATA, nameOf } from "./filterNames";

const FIXED = new Map([
  ["all=true", "Traces with no agent too"],
  ["problems=true", "Problems only"],
  ["forks=true", "Forks only"],
  ["forks=too", "Forks too"],
  ["forks=false", "No forks"],
  ["include_forks=true", "Forks too"],
  ["passed=true", "Successes"],
  ["passed=false", "Failures"],
  ["flagged=any", "Breaks a rule or is unusual"],
  ["flagged=breach", "Breaks a rule"],
  ["flagged=unusual", "Unusual for its agent"],
]);

/** As model/traits.py has them. Each completes "Runs that …". */
const PHRASES = new Map(
  Object.entries({
    tool: "call {}",
    agent: "are of the agent {}",
    version: "are of version {}",
    prompt_version: "have the prompt {}",
    model: "use the model {}",
    setting: "set {} to {}",
    environment: "are in the environment {}",
    service: "are of the service {}",
    tag: "are tagged {}",
    metadata: "have the metadata {} = {}",
    sub_agent: "use the sub-agent {}",
    step_error: "get from {} the error “{}”",
    tool_error: "get an error from {}",
    argument: "call {} with {} = {}",
    magnitude: "call {} with {} {}",
    repeats: "call {} three times or more",
    both: "call both {} and {}",
    before: "call {} before they first call {}",
    error: "have the error “{}”",
    first: "start with {}",
    last: "end with {}",
  }),
).set("then", "call {} and right after it {}");

export function described(name: string, value: string): string {
  const fixed = FIXED.get(`${name}=${value}`);
  if (fixed) return fixed;
  if (name === "trait") return `Runs that ${phraseFor(value)}`;
  if (name === "without_trait") return `Runs that ${negated(phraseFor(value))}`;
  if (name === "rule") return `Breaks the rule “${value}”`;
  if (name === "lacks") return `No ${valuesOf(value).map(inSentence).join(" and no ")}`;
  const isTime = (name === "since" || name === "until") && !Number.isNaN(Date.parse(value));
  return `${nameOf(name)}: ${isTime ? moment(value) : value}`;
}

const inSentence = (name: string) => (name.startsWith(METADATA) ? nameOf(name) : nameOf(name).toLowerCase());

const negated = (phrase: string) => (phrase.startsWith("are ") ? phrase.replace("are", "are not") : `do not ${phrase}`);

function phraseFor(trait: string): string {
  const [kind, ...parts] = partsOf(trait);
  const next = () => parts.shift() || '""';
  return PHRASES.get(kind ?? "")?.replaceAll("{}", next) ?? `have the trait ${trait}`;
}

function partsOf(trait: string): string[] {
  try {
    return JSON.parse(trait).map((part: unknown) => (typeof part === "string" ? part : JSON.stringify(part)));
  } catch {
    return [];
  }
}
