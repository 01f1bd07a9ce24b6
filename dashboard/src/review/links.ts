import { type Params, withParams } from "../api/client";
import { runLink, sessionLink } from "../ui/links";
import type { Annotation } from "./annotations";

type Place = Pick<Annotation, "id" | "run_id" | "step_id" | "session_id">;

/** What opens an annotation on the page of its run or session: its step's Notes, or else the dialog of all notes. */
export function showing({ id, step_id }: Place): Params {
  return step_id ? { step: step_id, view: "notes", annotation: id } : { notes: "all", annotation: id };
}

export function annotationLink(place: Place, more: Params = {}): string {
  const params = { ...showing(place), ...more };
  if (place.session_id) return sessionLink(place.session_id, params);
  return withParams(runLink(place.run_id ?? ""), params);
}
