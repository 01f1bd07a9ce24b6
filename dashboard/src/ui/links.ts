/** The address of each screen. */

import { type Params, withParams } from "../api/client";

export const runsLink = (filters: Params = {}) => withParams("/", filters);
export const runLink = (id: string, step?: string | null) => withParams(`/runs/${encodeURIComponent(id)}`, { step });
/** A step's id begins with that of its run. */
export const stepLink = (id: string, params: Params = {}) =>
  withParams(`/runs/${encodeURIComponent(id.slice(0, 32))}`, { step: id, ...params });
export const diffLink = (a: string, b: string) => withParams("/diff", { a, b });
export const nearestDiffLink = (b: string) => withParams("/diff", { b });
export const searchLink = (params: Params) => withParams("/search", params);
export const sessionsLink = (filters: Params = {}) => withParams("/sessions", filters);
export const sessionLink = (id: string, params: Params = {}) => withParams("/session", { id, ...params });
export const recentLink = (agent: string) => withParams("/recent", { agent });
export const forkEditorLink = (step: string, params: Params = {}) => withParams("/fork", { step, ...params });
export const forkLink = (id: string) => `/forks/${encodeURIComponent(id)}`;
export const blameLink = (failing: string, passing?: string) => withParams("/blame", { failing, passing });
export const auditLink = (filters: Params = {}) => withParams("/audit", filters);
export const statsLink = (filters: Params = {}) => withParams("/stats", filters);
