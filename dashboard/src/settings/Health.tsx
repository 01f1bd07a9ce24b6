import { useIngestHealth } from "../api/queries";
import type { IngestHealth, Loss } from "../api/types";
import { Ago } from "../ui/Ago";
import { Callout, Stale } from "../ui/Callout";
import { count, moment, plural } from "../ui/format";
import { Paged } from "../ui/Paged";
import { Pending } from "../ui/States";
import { Disk } from "./Disk";

const TRANSPORTS = { http: "OTLP over HTTP", grpc: "OTLP over gRPC", native: "Native API", import: "Imported files" };

export function Health() {
  const query = useIngestHealth();
  const health = query.data;
  return (
    <section className="panel stack" aria-label="Ingest health">
      <div className="row wrap">
        <h2>Ingest health</h2>
        {health && <span className="muted push">Since the server started, {moment(health.since)}</span>}
      </div>
      {health ? <Stale error={query.error} /> : <Pending query={query} />}
      {health && <Report health={health} />}
    </section>
  );
}

function Report({ health }: { health: IngestHealth }) {
  return (
    <>
      {health.problem && (
        <Callout tone="error">
          <p role="alert">{health.problem}</p>
        </Callout>
      )}
      <Received received={health.received} />
      {health.spans_waiting > 0 && (
        <p className="muted">{plural(health.spans_waiting, "span")} stored and not yet in the list or search.</p>
      )}
      <h3 className="eyebrow">Refused or dropped</h3>
      {health.losses.length === 0 && <p className="muted">Nothing.</p>}
      {health.losses.length > 0 && (
        <div className="losses">
          <Paged items={health.losses} size={6}>
            {(loss) => <LossRow loss={loss} />}
          </Paged>
        </div>
      )}
      <h3 className="eyebrow">Disk</h3>
      <Disk disk={health.disk} />
    </>
  );
}

function Received({ received }: { received: IngestHealth["received"] }) {
  if (received.every(({ requests }) => requests === 0)) return <p className="muted">Nothing has been received yet.</p>;
  return (
    <table className="numbers">
      <thead>
        <tr>
          <th>Received</th>
          <th>Requests</th>
          <th>Spans or steps</th>
          <th>Log records</th>
          <th>Last</th>
        </tr>
      </thead>
      <tbody>
        {received.map(({ transport, requests, spans, logs, last_at }) => (
          <tr key={transport} className={requests ? undefined : "muted"}>
            <th scope="row">{TRANSPORTS[transport]}</th>
            <td>{count(requests)}</td>
            <td>{count(spans)}</td>
            <td>{count(logs)}</td>
            <td className="muted">
              <Ago time={last_at} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function LossRow({ loss }: { loss: Loss }) {
  const requests = plural(loss.requests, "request");
  return (
    <article>
      <div className="row wrap">
        <span className={`tag ${loss.kind === "refused" ? "red" : "amber"}`}>{loss.kind}</span>
        <strong>{loss.items === null ? requests : `${plural(loss.items, "item")} in ${requests}`}</strong>
        <span className="muted">{TRANSPORTS[loss.transport]}</span>
        <span className="muted push">
          <Ago time={loss.last_at} />
        </span>
      </div>
      <p>{loss.reason}</p>
    </article>
  );
}
