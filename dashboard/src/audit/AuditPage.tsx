import "./audit.css";
import { Link } from "wouter";
import { Callout, Stale } from "../ui/Callout";
import { ROW_KEYS } from "../ui/focusRow";
import { count } from "../ui/format";
import { auditLink } from "../ui/links";
import { Pager } from "../ui/Pager";
import { Empty, Pending } from "../ui/States";
import { useKeys } from "../ui/useKeys";
import { useParams } from "../ui/useParams";
import { useTitle } from "../ui/useTitle";
import { AuditFilters } from "./AuditFilters";
import { AuditTable } from "./AuditTable";
import { useEntries } from "./entries";

const PAGE_SIZE = 50;

/** `within` in the address is the session of the run that is asked about. */
export default function AuditPage() {
  const { within, cursor, limit = PAGE_SIZE, ...filters } = useParams();
  const page = useEntries({ ...filters, q: filters.q?.trim(), actor: filters.actor?.trim(), cursor, limit });
  useTitle("Audit");
  useKeys(ROW_KEYS);

  const entries = page.data?.entries;
  const isFiltered = Object.keys(filters).length > 0;
  return (
    <div className="page">
      <AuditFilters isFiltered={isFiltered} />
      {within && (
        <Callout tone="info">
          This run can also be read as a part of its session.{" "}
          <Link href={auditLink({ q: `session ${within}` })}>See who looked at the session</Link>
        </Callout>
      )}
      {entries ? <Stale error={page.error} /> : <Pending query={page} />}
      {entries?.length === 0 && !page.isPlaceholderData && (
        <Empty icon="search" title={isFiltered ? "No entry matches" : "Nothing has been done yet"}>
          <p>The trail tells who viewed, searched, exported, forked, changed or deleted what.</p>
        </Empty>
      )}
      {entries && entries.length > 0 && (
        <>
          <AuditTable entries={entries} />
          <Pager noun="entry" shown={entries.length} next={page.data?.next_cursor}>
            {count(entries.length)} shown. The same view or search counts once in five minutes.
          </Pager>
        </>
      )}
    </div>
  );
}
