import { useMemo } from "react";
import { navigate, useLocationProperty } from "wouter/use-browser-location";
import { AND, type Params, REPEATED, withParams } from "../api/client";
import { hashPath, hashSearch, navigateInHash } from "../share/hashAddress";
import { IS_RECORDING } from "../share/recording";

const address = IS_RECORDING
  ? { path: hashPath, search: hashSearch, navigate: navigateInHash }
  : { path: () => location.pathname, search: () => location.search, navigate };

/** The query of the page's address. The router's own hook decodes it twice, which breaks text with a `%`. */
export function useParams(): Record<string, string | undefined> {
  const search = useLocationProperty(address.search);
  return useMemo(() => parse(search), [search]);
}

/** Sets some of the query and keeps the rest. Null or an empty string removes a name. */
export function setParams(changes: Params, { replace = true } = {}): void {
  address.navigate(withParams(address.path(), { ...parse(address.search()), ...changes }), { replace });
}

function parse(search: string): Record<string, string> {
  const query = new URLSearchParams(search);
  if (query.has(REPEATED)) query.set(REPEATED, query.getAll(REPEATED).join(AND));
  return Object.fromEntries(query);
}
