/** Times as a `datetime-local` input has them: this browser's, with no zone. */

export function localTime(time?: string | null, unit: "s" | "ms" = "s"): string | undefined {
  const date = new Date(time ?? "");
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, unit === "s" ? 19 : 23);
}

export function timeIn(form: FormData, name: string): string | null {
  return new Date(String(form.get(name))).toJSON();
}
