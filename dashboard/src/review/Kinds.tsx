import "./review.css";
import type { Annotation, Kind } from "./annotations";

export const KINDS: Record<Kind, string> = { note: "Note", comment: "Comment", bookmark: "Bookmark", score: "Score" };

const BUBBLE = "M2.5 3h11v8H7.5L4.5 13.5V11h-2Z";
const PATHS: Record<Kind, string> = {
  note: BUBBLE,
  comment: BUBBLE,
  bookmark: "M4 2.5h8v11L8 10.5l-4 3Z",
  score: "M8 2l1.8 3.9 4.2.5-3.1 2.9.8 4.2L8 11.4l-3.7 2.1.8-4.2L2 6.4l4.2-.5Z",
};

const figure = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });

export function KindIcon({ kind }: { kind: Kind }) {
  return (
    <svg className={`icon icon-${kind}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[kind]} />
    </svg>
  );
}

/** As large as a step's icon, for the start of a row. */
export function KindBadge({ kind }: { kind: Kind }) {
  return (
    <span className="step-icon of-annotation" role="img" aria-label={KINDS[kind]} title={KINDS[kind]}>
      <KindIcon kind={kind} />
    </span>
  );
}

export function scoreText({ name, value }: Annotation): string {
  return [name, value !== null && figure.format(value)].filter(Boolean).join(" ");
}

/** For a tooltip or a row. */
export function gistOf(annotation: Annotation): string {
  return [scoreText(annotation), annotation.text?.slice(0, 400)].filter(Boolean).join(": ") || KINDS[annotation.kind];
}
