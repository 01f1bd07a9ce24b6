import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { withParams } from "../api/client";
import { plural } from "./format";
import { useParams } from "./useParams";

const RANKED = ["group", "task", "pattern", "error"];

/** `children` say what is shown, in place of its count. */
type Props = { noun: string; shown: number; next?: string | null; cursorName?: string; children?: ReactNode };

/** Below a list whose cursor is in the address. */
export function Pager({ noun, shown, next, cursorName = "cursor", children }: Props) {
  const params = useParams();
  const [path] = useLocation();
  const cursor = params[cursorName];
  const isByTime = !RANKED.includes(noun) && !params.sort && !params.order;
  const toTop = () => document.querySelector("main")?.scrollTo(0, 0);
  return (
    <nav className="row" aria-label="Pages">
      <span className="muted grow">{children ?? plural(shown, noun) + (next || cursor ? " on this page" : "")}</span>
      {cursor && (
        <Link className="button" href={withParams(path, { ...params, [cursorName]: null })} onClick={toTop}>
          {isByTime ? "Newest" : "First page"}
        </Link>
      )}
      {next && (
        <Link className="button" href={withParams(path, { ...params, [cursorName]: next })} onClick={toTop}>
          {isByTime ? "Older" : "Next page"}
        </Link>
      )}
    </nav>
  );
}
