import "./sessions.css";
import { RunFilters } from "../runs/RunFilters";
import { Stale } from "../ui/Callout";
import { TextFilter } from "../ui/Filters";
import { ROW_KEYS } from "../ui/focusRow";
import { Pager } from "../ui/Pager";
import { Empty, Pending } from "../ui/States";
import { useKeys } from "../ui/useKeys";
import { setParams, useParams } from "../ui/useParams";
import { useTitle } from "../ui/useTitle";
import { useSessions } from "./queries";
import { SessionTable } from "./SessionTable";

const PAGE_SIZE = 50;

/** The sessions with a run that meets the filters in the address. */
export function SessionsPage() {
  const params = useParams();
  const page = useSessions({ limit: PAGE_SIZE, ...params });
  useTitle("Sessions");
  useKeys(ROW_KEYS);

  const sessions = page.data?.sessions;
  const isEmpty = sessions?.length === 0 && !page.isPlaceholderData;
  const isFiltered = Object.keys(params).length > 0;
  return (
    <div className="page">
      <RunFilters title="Sessions" ownFilters={["user_id"]}>
        <TextFilter
          aria-label="Filter by user"
          placeholder="User id"
          value={params.user_id ?? ""}
          onSettle={(user) => setParams({ user_id: user.trim(), cursor: null })}
        />
      </RunFilters>
      {sessions ? <Stale error={page.error} /> : <Pending query={page} />}
      {isEmpty && isFiltered && (
        <Empty icon="search" title="No session matches">
          <p>A session is listed when one of its runs meets all the filters.</p>
        </Empty>
      )}
      {isEmpty && !isFiltered && (
        <Empty icon="info" title="No sessions yet">
          <p>
            Runs with the same conversation id form a session. Set <code>gen_ai.conversation.id</code> or{" "}
            <code>session.id</code> on a span, or <code>session_id</code> in the native API.
          </p>
        </Empty>
      )}
      {sessions && sessions.length > 0 && (
        <>
          <SessionTable sessions={sessions} />
          <Pager noun="session" shown={sessions.length} next={page.data?.next_cursor} />
        </>
      )}
    </div>
  );
}
