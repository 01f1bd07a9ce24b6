import { Link } from "wouter";
import type { AuditEntry } from "../api/types";
import { LongText } from "../payload/LongText";
import { moment, shortId } from "../ui/format";
import { setParams } from "../ui/useParams";
import { ACTIONS, targetLink, wasDryRun, wasRefused } from "./entries";

const DETAIL_AT_FIRST = 100;

export function AuditTable({ entries }: { entries: AuditEntry[] }) {
  return (
    <table className="runs audit" aria-label="Audit trail">
      <thead>
        <tr>
          <th className="at">When</th>
          <th className="who">Who</th>
          <th className="action">Action</th>
          <th>What</th>
          <th className="address">From</th>
        </tr>
      </thead>
      <tbody>
        {entries.map((entry) => (
          <Row key={entry.id} entry={entry} />
        ))}
      </tbody>
    </table>
  );
}

function Row({ entry }: { entry: AuditEntry }) {
  const { at, action, target, detail, route, status, address } = entry;
  const href = targetLink(entry);
  return (
    <tr>
      <td className="muted">
        <time dateTime={at}>{moment(at)}</time>
      </td>
      <td>
        <Actor {...entry} />
      </td>
      <td title={route ? `${route}: ${status}` : undefined}>
        <div className="row">
          {ACTIONS[action]} {wasRefused(entry) && <span className="tag red">refused</span>}
          {wasDryRun(entry) && <span className="tag">dry run</span>}
        </div>
      </td>
      <td className="what">
        {href ? (
          <Link href={href} title={target} data-row>
            <bdi>{target.replace(/(?<=^(run|fork) )[0-9a-f]{32}$/, shortId)}</bdi>
          </Link>
        ) : (
          <bdi>{target}</bdi>
        )}{" "}
        {detail && (
          <span className="muted">
            <LongText text={detail} limit={DETAIL_AT_FIRST} />
          </span>
        )}
      </td>
      <td className="address muted clip" title={address ?? undefined}>
        {address}
      </td>
    </tr>
  );
}

function Actor({ actor, role }: AuditEntry) {
  if (actor === null) return <span className="muted">An unknown token</span>;
  return (
    <div className="row">
      <button
        type="button"
        className="clip actor"
        title={`Only ${actor}`}
        onClick={() => setParams({ actor, cursor: null })}
      >
        <bdi>{actor}</bdi>
      </button>
      {role && role !== actor && <span className="tag">{role}</span>}
    </div>
  );
}
