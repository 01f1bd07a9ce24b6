import { Link } from "wouter";
import type { IngestHealth } from "../api/types";
import { bytes, plural } from "../ui/format";
import { runsLink } from "../ui/links";

const percent = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });

export function Disk({ disk }: { disk: IngestHealth["disk"] }) {
  const parts = [
    { tone: "of-agents", label: "Agent runs", size: disk.record_bytes - disk.no_agent_bytes },
    { tone: "of-no-agent", label: "Traces with no agent", size: disk.no_agent_bytes },
    { tone: "of-rest", label: "Index and the rest", size: Math.max(0, disk.total_bytes - disk.record_bytes) },
  ];
  return (
    <div className="disk stack">
      <p>
        <strong>{bytes(disk.total_bytes)}</strong> used, {bytes(disk.free_bytes)} free
      </p>
      <div className="disk-bar">
        {parts.map(({ tone, size }) => (
          <i key={tone} className={tone} style={{ flexGrow: size }} />
        ))}
      </div>
      <ul className="row roomy wrap">
        {parts.map(({ tone, label, size }) => (
          <li key={tone} className="row">
            <i className={tone} /> {label} <span className="muted">{bytes(size)}</span>
          </li>
        ))}
      </ul>
      {disk.no_agent_runs > 0 && disk.record_bytes > 0 && (
        <p className="muted">
          <Link href={runsLink({ all: "true" })}>{plural(disk.no_agent_runs, "trace")} with no agent</Link>:{" "}
          {percent.format(disk.no_agent_bytes / disk.record_bytes)} of what was recorded. To save that room, filter them
          out in the sender or its collector, or give them a shorter retention.
        </p>
      )}
    </div>
  );
}
