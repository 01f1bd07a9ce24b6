/** Rates and differences as people read them. */

import { cost, duration, shortCount } from "../ui/format";

export type Format = (value: number) => string;

const share = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 0 });
const fineShare = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });
const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** Only none is 0%, and only all is 100%. */
export function percent(rate: number): string {
  if (rate >= 0.995 && rate < 1) return ">99%";
  return (rate < 0.1 ? fineShare : share).format(rate);
}

export const points: Format = (rate) => (100 * rate).toFixed(rate < 0.0995 && rate > 0 ? 1 : 0);
export const mean: Format = (value) => (Math.abs(value) < 100 ? digits.format(value) : shortCount(Math.round(value)));

export function signed(value: number, format: Format): string {
  return (value > 0 ? "+" : value < 0 ? "−" : "") + format(Math.abs(value));
}

export function signedRange([low = 0, high = 0]: readonly number[], format: Format): string {
  return `${signed(low, format)} to ${signed(high, format)}`;
}

export const rateRange = (interval: readonly number[]) => interval.map(percent).join(" to ");

export function pValue(p: number): string {
  return p < 0.0001 ? "p < 0.0001" : `p = ${Number(p.toPrecision(2))}`;
}

/** By the API's name of a figure. */
export function formatOf(figure: string): Format {
  if (figure === "cost_usd" || figure === "cost_per_run") return cost;
  return figure === "duration_ms" ? duration : mean;
}

/** The reach of a scale on which all these intervals fit. */
export function reachOf(intervals: (readonly number[])[]): number {
  return 1.1 * Math.max(0, ...intervals.flat().map(Math.abs));
}
