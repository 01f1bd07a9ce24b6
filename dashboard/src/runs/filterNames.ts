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

export const FILTER_NAMES: Record<string, string> = {
  ...TEXT_FILTERS,
  agent: "Agent",
  outcome: "Outcome",
  forked_from: "Forked from",
  fork_id: "Fork",
  forks: "Forks",
  since: "From",
  until: "Until",
  last: "Last",
};

export const METADATA = "metadata.";

/** In the address, but they leave no run out. */
export const NOT_FILTERS = ["sort", "order", "cursor", "limit"];
