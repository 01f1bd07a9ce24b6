import { Link, useLocation } from "wouter";
import { withParams } from "../api/client";
import { plural } from "./format";
import { useParams } from "./useParams";

/** Below a list whose cursor is in the address. */
export function Pager({ noun, shown, next }: { noun: string; shown: number; next?: string | null }) {
  const params = useParams();
  const [path] = useLocation();
  const isByTime = !params.sort && !params.order;
  const toTop = () => document.querySelector("main")?.scrollTo(0, 0);
  return (
    <nav className="row" aria-label="Pages">
      <span className="muted grow">
        {plural(shown, noun)}
        {(next || params.cursor) && " on this page"}
      </span>
      {params.cursor && (
        <Link className="button" href={withParams(path, { ...params, cursor: null })} onClick={toTop}>
          {isByTime ? "Newest" : "First page"}
        </Link>
      )}
      {next && (
        <Link className="button" href={withParams(path, { ...params, cursor: next })} onClick={toTop}>
          {isByTime ? "Older" : "Next page"}
        </Link>
      )}
    </nav>
  );
}
