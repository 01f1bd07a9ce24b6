import "./tokens.css";
import { use, useState } from "react";
import { Link } from "wouter";
import { SignedIn } from "../../access/roles";
import { useServerInfo } from "../../api/queries";
import type { Token } from "../../api/types";
import { Ago } from "../../ui/Ago";
import { Callout, Refusal, Stale } from "../../ui/Callout";
import { Confirm } from "../../ui/Confirm";
import { date, moment } from "../../ui/format";
import { auditLink } from "../../ui/links";
import { Pending } from "../../ui/States";
import { useRevokeToken, useTokens } from "./queries";

export function Tokens() {
  const query = useTokens();
  const tokens = query.data?.tokens;
  const isOpen = useServerInfo().data?.admin_token_required === false;
  const [revoked, setRevoked] = useState<Token | null>(null);
  return (
    <section className="panel stack" aria-label="Tokens">
      <h2>Tokens</h2>
      <p className="muted">
        Give each person and service their own. The <Link href={auditLink()}>audit trail</Link> tells what each token
        did.
      </p>
      {isOpen && (
        <Callout tone="info">
          This server asks nobody for a token. To share it, start it with <code>AGENT_ADMIN_TOKEN</code> set.
        </Callout>
      )}
      {tokens ? <Stale error={query.error} /> : <Pending query={query} />}
      {tokens?.length === 0 && <p className="muted">None yet.</p>}
      {tokens && tokens.length > 0 && (
        <table className="tokens">
          <thead>
            <tr>
              <th>Name</th>
              <th>Role</th>
              <th>Created</th>
              <th>Last used</th>
              <th>Expires</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {tokens.map((token) => (
              <Row key={token.id} token={token} onRevoke={() => setRevoked(token)} />
            ))}
          </tbody>
        </table>
      )}
      {revoked && <Revocation token={revoked} onClose={() => setRevoked(null)} />}
    </section>
  );
}

function Row({ token, onRevoke }: { token: Token; onRevoke: () => void }) {
  const { id, name, role, created_at, created_by, last_used_at, expires_at } = token;
  return (
    <tr>
      <th scope="row">
        <Link href={auditLink({ actor: name })} title={`What the token ${id} did`}>
          <bdi>{name}</bdi>
        </Link>
      </th>
      <td>
        <span className="tag">{role}</span>
      </td>
      <td data-label="Created" title={`${moment(created_at)}, by ${created_by}`}>
        {date(created_at)}
      </td>
      <td data-label="Last used">{last_used_at ? <Ago key={last_used_at} time={last_used_at} /> : "never"}</td>
      <td data-label="Expires">{expires_at ? <Expiry time={expires_at} /> : "never"}</td>
      <td>
        <button type="button" className="button small" aria-label={`Revoke ${name}`} onClick={onRevoke}>
          Revoke
        </button>
      </td>
    </tr>
  );
}

function Expiry({ time }: { time: string }) {
  const isPast = Date.parse(time) <= Date.now();
  return (
    <time className={isPast ? "tag red" : undefined} dateTime={time} title={moment(time)}>
      {isPast ? "expired" : date(time)}
    </time>
  );
}

function Revocation({ token, onClose }: { token: Token; onClose: () => void }) {
  const revoke = useRevokeToken(token.id);
  const isOwn = use(SignedIn)?.name === token.name;
  return (
    <Confirm
      title="Revoke this token?"
      action="Revoke"
      isBusy={revoke.isPending}
      onConfirm={() => revoke.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p>
        The {token.role} token of{" "}
        <strong>
          <bdi>{token.name}</bdi>
        </strong>{" "}
        stops working at once, and whoever signed in with it is signed out. This cannot be undone.
      </p>
      {isOwn && <Callout tone="warning">You are signed in under this name, so this may sign you out.</Callout>}
      <Refusal error={revoke.error} />
    </Confirm>
  );
}
