import { oneLine } from "../ui/format";

/** A line of a header's `story` list. */
export function StoryLine({ label, text, className = "" }: { label: string; text: string | null; className?: string }) {
  if (!text) return null;
  return (
    <>
      <dt>{label}</dt>
      <dd className={`clip ${className}`}>{oneLine(text)}</dd>
    </>
  );
}
