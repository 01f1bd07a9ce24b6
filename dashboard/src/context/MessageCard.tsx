import { use, useMemo } from "react";
import type { ContextMessage, Part } from "../api/types";
import { Verbatim } from "../payload/Prose";
import { holds, Sought } from "../payload/sought";
import { Card } from "../ui/Card";
import { CopyButton } from "../ui/CopyButton";
import { oneLine } from "../ui/format";
import { Edit } from "./Edit";
import { known } from "./known";
import { Parts, partsText } from "./Parts";
import { type Estimate, Share } from "./Share";

const TAGS = { kept: "plain", new: "green", edited: "amber", dropped: "red" };
const COLOURED_ROLES = ["system", "developer", "user", "assistant", "tool"];

type Props = {
  message: Pick<ContextMessage, "role" | "parts" | "name">;
  change?: keyof typeof TAGS;
  before?: Part[] | null;
  estimate?: Estimate;
  note?: string | null;
  startsOpen?: boolean;
};

export const roleTone = (role: string) => (COLOURED_ROLES.includes(role) ? role : "other");

/** A part's `type` is not something that was said, so a search for "text" does not find it. */
export function mentions(parts: Part[], sought: RegExp | null): boolean {
  return sought !== null && parts.some((part) => holds({ ...part, type: null }, sought));
}

export function MessageCard({ message, change, before, estimate, note, startsOpen }: Props) {
  const { role, parts } = message;
  const sought = use(Sought);
  const verbatim = use(Verbatim);
  const isHit = useMemo(() => mentions(parts, sought), [parts, sought]);
  const preview = useMemo(() => oneLine(partsText(parts.slice(0, 5), { brief: true })), [parts]);
  const name = message.name ?? answeredTools(parts);
  return (
    <Card
      className={`message role-${roleTone(role)} ${change ?? ""}`}
      title={oneLine(name ? `${role} · ${name}` : role)}
      preview={preview}
      startsOpen={startsOpen ?? isHit}
      marks={
        <>
          {note && <span className="tag plain">finish: {oneLine(note)}</span>}
          {change && <span className={`tag ${TAGS[change]}`}>{change}</span>}
          {estimate && <Share {...estimate} />}
        </>
      }
      actions={<CopyButton label="Copy the message" text={() => partsText(parts)} />}
    >
      {before ? <Edit before={before} now={parts} startsOnChanges={!isHit && !verbatim} /> : <Parts parts={parts} />}
    </Card>
  );
}

function answeredTools(parts: Part[]): string {
  const names = parts.map(known).flatMap((part) => (part?.type === "tool_call_response" && part.name) || []);
  return [...new Set(names)].join(", ");
}
