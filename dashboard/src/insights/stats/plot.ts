/** Where a figure's history lies on a chart, in percent from its left and top. */

import type { Answer } from "../../api/types";
import type { Group } from "../queries";
import type { Figure } from "./figures";

export type History = Answer<"History">;
export type Dot = { x: number; y: number; value: number; time: number; series: number; group: Group };

const DAY_SECONDS = 86_400;

const timeOf = (point: Group) => Date.parse(point.key ?? "");

export function spanOf({ series }: History): [first: number, last: number] {
  const times = series.flatMap(({ points }) => points.map(timeOf));
  return [Math.min(...times), Math.max(...times)];
}

export function plot(history: History, { of }: Figure) {
  const values = history.series.flatMap(({ points }) => points.map((point) => of(point) ?? 0));
  const [bottom, top] = [-roundedUp(-Math.min(0, ...values)) || 0, roundedUp(Math.max(0, ...values))];
  const [first, last] = spanOf(history);
  const periodMs = 1000 * history.period_seconds;
  const step = (100 * periodMs) / (last - first + periodMs);
  const yOf = (value: number) => 100 - (100 * (value - bottom)) / (top - bottom || 1);
  const lines = history.series.map(({ points }, series) =>
    points.flatMap((group): Dot[] => {
      const [value, time] = [of(group), timeOf(group)];
      if (value == null) return [];
      return [{ x: step * (0.5 + (time - first) / periodMs), y: yOf(value), value, time, series, group }];
    }),
  );
  return { lines, bottom, top, step, yOf };
}

function roundedUp(value: number): number {
  if (value <= 0) return 0;
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * ([1, 2, 3, 4, 5, 6, 8].find((each) => each * unit >= value) ?? 10);
}

const touches = (dot: Dot, other: Dot | undefined, step: number) => other && Math.abs(dot.x - other.x) < 1.5 * step;

/** A line breaks where a period has no figure. */
export function lineThrough(dots: Dot[], step: number): string {
  return dots.map((dot, place) => `${touches(dot, dots[place - 1], step) ? "L" : "M"}${dot.x} ${dot.y}`).join("");
}

/** Those that no line reaches. */
export function loners(dots: Dot[], step: number): Dot[] {
  return dots.filter((dot, place) => !touches(dot, dots[place - 1], step) && !touches(dot, dots[place + 1], step));
}

export function nearest(dots: Dot[], x: number, y: number): Dot | undefined {
  const distance = (dot: Dot) => 100 * Math.abs(dot.x - x) + Math.abs(dot.y - y);
  return dots.toSorted((one, other) => distance(one) - distance(other))[0];
}

/** Days are those of UTC, as the server cuts them. */
export function periodName(time: number, seconds: number): string {
  const date = { month: "short", day: "numeric" } as const;
  if (seconds >= DAY_SECONDS) {
    const year = seconds > DAY_SECONDS ? "numeric" : undefined;
    return new Date(time).toLocaleDateString(undefined, { ...date, year, timeZone: "UTC" });
  }
  if (seconds < 60) return new Date(time).toLocaleTimeString();
  return new Date(time).toLocaleString(undefined, { ...date, hour: "numeric", minute: "2-digit" });
}

export function periodLength(seconds: number): string {
  const units = Object.entries({ day: DAY_SECONDS, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, each]) => seconds >= each) ?? ["second", 1];
  return `${seconds === size ? `one ${unit}` : `${seconds / size} ${unit}s`}${size === DAY_SECONDS ? " (UTC)" : ""}`;
}
