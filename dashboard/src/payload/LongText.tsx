import { use, useMemo, useState } from "react";
import { count } from "../ui/format";
import { Marked } from "./Marked";
import { Sought } from "./sought";

const PIECE = 8000;
const CHARACTERS_PER_LINE = 100;
const AROUND_A_MATCH = 300;

/** Text of any length: clipped at first, then drawn in pieces that the browser lays out only when they are in view. */
export function LongText({ text, limit = 4000 }: { text: string; limit?: number }) {
  const [whole, setWhole] = useState(false);
  const pieces = useMemo(() => (whole ? split(text) : []), [whole, text]);

  // Hiding a few last characters would cost a click and save nothing.
  if (text.length <= limit * 1.25)
    return (
      <span className="text">
        <Marked text={text} />
      </span>
    );
  return (
    <span className="text long">
      {!whole && <Clipped text={text} limit={limit} />}
      {pieces.map(({ start, piece }) => (
        <span key={start} className="piece" style={{ containIntrinsicBlockSize: `auto ${lines(piece)}lh` }}>
          <Marked text={piece} />
        </span>
      ))}
      <button type="button" className="more" onClick={() => setWhole(!whole)}>
        {whole ? "Show less" : `Show all ${count(text.length)} characters`}
      </button>
    </span>
  );
}

/** The start of a text and, if a search's first match lies beyond that, its surroundings. */
function Clipped({ text, limit }: { text: string; limit: number }) {
  const sought = use(Sought);
  const match = useMemo(() => (sought ? text.search(sought) : -1), [text, sought]);
  const part = (from: number, to: number) => `${text.slice(boundary(text, from), boundary(text, to))}…`;
  if (match < 0) return <Marked text={part(0, limit)} />;
  if (match < limit) return <Marked text={part(0, Math.max(limit, match + AROUND_A_MATCH))} />;
  const start = part(0, Math.min(limit, match - AROUND_A_MATCH));
  return <Marked text={`${start}\n\n…${part(match - AROUND_A_MATCH, match + AROUND_A_MATCH)}`} />;
}

function split(text: string): { start: number; piece: string }[] {
  const pieces = [];
  for (let start = 0; start < text.length; ) {
    const most = text.slice(start, boundary(text, start + PIECE));
    const piece = most.slice(0, most.lastIndexOf("\n") + 1) || most;
    pieces.push({ start, piece });
    start += piece.length;
  }
  return pieces;
}

/** The position, moved off the middle of a surrogate pair. */
export function boundary(text: string, position: number): number {
  return (text.codePointAt(position - 1) ?? 0) > 0xffff ? position + 1 : position;
}

function lines(piece: string): number {
  return Math.max(piece.split("\n").length, Math.ceil(piece.length / CHARACTERS_PER_LINE));
}
