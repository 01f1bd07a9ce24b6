export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 5, 10, 25, 100];

const SHORTEST_MS = 400;
const LONGEST_MS = 2000;

/** As on the server: at speed 1 a step is shown for as long as it took, within bounds. */
export function shownMs(tookMs: number, speed: number): number {
  return Math.min(LONGEST_MS, Math.max(SHORTEST_MS, tookMs)) / speed;
}
