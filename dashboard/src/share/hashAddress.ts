/** A recording is one page at any path, so the address of a screen stands after its `#`. */

import { navigate, useLocationProperty } from "wouter/use-browser-location";

export function hashPath(): string {
  return location.hash.slice(1).split("?", 1)[0] || "/";
}

export function hashSearch(): string {
  return /\?.*/.exec(location.hash)?.[0] ?? "";
}

export function navigateInHash(to: string, options?: { replace?: boolean }): void {
  navigate(`#${to}`, options);
}

export function useHashLocation(): [string, typeof navigateInHash] {
  return [useLocationProperty(hashPath), navigateInHash];
}

export function useHashSearch(): string {
  return useLocationProperty(hashSearch);
}
