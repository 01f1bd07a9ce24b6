import { useServerInfo } from "../api/queries";
import { Icon } from "../ui/Icon";

export function Backup() {
  const isOnClickhouse = useServerInfo().data?.store === "clickhouse";
  return (
    <section className="panel stack" aria-label="Backup">
      <h2>Backup</h2>
      {isOnClickhouse ? <ByClickhouse /> : <Download />}
    </section>
  );
}

function ByClickhouse() {
  return (
    <p className="muted">
      Everything is stored in ClickHouse, so back it up there, with <code>BACKUP DATABASE</code>. Keep the encryption
      key too.
    </p>
  );
}

function Download() {
  return (
    <>
      <p className="muted">
        One file with every run, note, setting and token, and the audit trail, taken while the server runs. Keep it as
        safe as the server. The encryption key is not in it, so keep that too. <code>agent-debugger restore</code>{" "}
        brings it back.
      </p>
      <div className="row">
        <a className="button" href="/api/backup" download>
          <Icon name="download" /> Download backup
        </a>
      </div>
    </>
  );
}
