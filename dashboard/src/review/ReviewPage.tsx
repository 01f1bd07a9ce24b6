import { useRef } from "react";
import { Needs } from "../access/Needs";
import { useMay } from "../access/roles";
import type { Params } from "../api/client";
import { Stale } from "../ui/Callout";
import { Choice } from "../ui/Choice";
import { SelectFilter, TextFilter } from "../ui/Filters";
import { ROW_KEYS } from "../ui/focusRow";
import { plural } from "../ui/format";
import { Empty, Pending } from "../ui/States";
import { useKeys } from "../ui/useKeys";
import { setParams, useParams } from "../ui/useParams";
import { useTitle } from "../ui/useTitle";
import { useListedThreads } from "./annotations";
import { KINDS } from "./Kinds";
import { ReviewRows } from "./ReviewRows";

type State = "" | "resolved" | "all";

const STATES: [State, string][] = [
  ["", "Open"],
  ["resolved", "Resolved"],
  ["all", "All"],
];
const OPEN: Record<State, string | null> = { "": "true", resolved: "false", all: null };

export function ReviewPage() {
  const { state: asked, q = "", author = "", kind } = useParams();
  // A score is never open, so asking for scores means all of them.
  const state = asked === "resolved" ? asked : asked === "all" || kind === "score" ? "all" : "";
  const text = useRef<HTMLInputElement>(null);
  useTitle("Review");
  useKeys({ ...ROW_KEYS, f: () => text.current?.select() });

  const show = (next: State) => setParams({ state: next, kind: kind === "score" && next === "" ? null : kind });
  return (
    <div className="page medium">
      <div className="row wrap">
        <h1 className="page-title">Review</h1>
        <Choice label="State" options={STATES} value={state} onChange={show} />
        <div className="grow">
          <TextFilter
            ref={text}
            aria-label="Search the notes"
            placeholder="Search the notes"
            value={q}
            onSettle={(q) => setParams({ q })}
          />
        </div>
        <TextFilter
          aria-label="Author"
          placeholder="Author's exact name"
          value={author}
          onSettle={(author) => setParams({ author })}
        />
        <SelectFilter name="kind" label="Kind" any="Any kind" options={Object.entries(KINDS)} />
      </div>
      <Items state={state} filters={{ q: q.trim(), author: author.trim(), kind }} />
    </div>
  );
}

function Items({ state, filters }: { state: State; filters: Params }) {
  const listed = useListedThreads({ ...filters, open: OPEN[state] });
  const mayResolve = useMay("edit");
  if (!listed.data) return <Pending query={listed} />;
  const threads = listed.data.pages.flatMap((page) => page.threads);
  if (threads.length === 0) return <Nothing state={state} isFiltered={Object.values(filters).some(Boolean)} />;
  return (
    <>
      <Stale error={listed.error} />
      <ReviewRows threads={threads} />
      <div className="row">
        <span className="muted grow" role="status">
          {plural(threads.length, "item")} {listed.hasNextPage && "so far"}
        </span>
        <span className="row muted review-keys">
          <kbd>j</kbd> <kbd>k</kbd> choose <kbd>Enter</kbd> open{" "}
          {mayResolve && (
            <>
              <kbd>x</kbd> resolve or reopen
            </>
          )}
        </span>
        {listed.hasNextPage && (
          <button
            type="button"
            className="button"
            disabled={listed.isFetchingNextPage}
            onClick={() => listed.fetchNextPage()}
          >
            Show more
          </button>
        )}
      </div>
    </>
  );
}

function Nothing({ state, isFiltered }: { state: State; isFiltered: boolean }) {
  if (isFiltered) {
    return (
      <Empty icon="search" title="Nothing matches">
        <button type="button" className="button" onClick={() => setParams({ q: null, author: null, kind: null })}>
          Clear the filters
        </button>
      </Empty>
    );
  }
  const titles = {
    "": "Nothing is waiting for review",
    resolved: "Nothing is resolved",
    all: "Nothing is written yet",
  };
  return (
    <Empty icon="completed" title={titles[state]}>
      <Needs permission="edit" to="write notes and set bookmarks">
        <p>
          In a run, press <kbd>M</kbd> to write a note on the selected step, or <kbd>m</kbd> to bookmark it. It stays
          open here, for the whole team, until someone resolves it.
        </p>
      </Needs>
    </Empty>
  );
}
