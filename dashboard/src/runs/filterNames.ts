import type { Params } from "../api/client";

/** The filters of `GET /api/runs` that take any text, by the names that people know them by. */
export const TEXT_FILTERS = {
  model: "Model",
  tool: "Tool",
  tag: "Tag",
  service: "Service",
  environment: "Environment",
  version: "Version",
  prompt_version: "Prompt version",
  session_id: "Session",
  user_id: "User",
};

const NAMES: Record<string, string> = {
  ...TEXT_FILTERS,
  agent: "Agent",
  outcome: "Outcome",
  forked_from: "Forked from",
  fork_id: "Fork",
  forks: "Forks",
  since: "From",
  until: "Until",
  last: "Last",
  day: "Day",
  hour: "Hour",
};

export const METADATA = "metadata.";

/** In the address, but they leave no run out. */
export const NOT_FILTERS = ["sort", "order", "cursor", "limit"];

/** The API lists forks unless told not to, and the dashboard only when asked. */
export const WITH_FORKS = "too";

/** Of a filter, or of something to group by. */
export function nameOf(name: string): string {
  if (name.startsWith(METADATA)) return name.slice(METADATA.length);
  return (Object.hasOwn(NAMES, name) && NAMES[name]) || name;
}

/** `choices` are the page's own parameters. */
export function filtersIn(params: Params, choices: string[] = []): Params {
  return Object.fromEntries(Object.entries(params).filter(([name]) => ![...NOT_FILTERS, ...choices].includes(name)));
}

export function forApi({ include_forks, ...params }: Params): Params {
  const isAboutForks = params.fork_id || params.forked_from || include_forks === "true";
  const forks = params.forks ?? (isAboutForks ? WITH_FORKS : "false");
  return { ...params, forks: forks === WITH_FORKS ? null : forks };
}
