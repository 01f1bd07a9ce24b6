import "../share/export.css";
import { useState } from "react";
import { type Params, withParams } from "../api/client";
import { withSince } from "../api/timeRange";
import { Anonymise } from "../share/Anonymise";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { useKeys } from "../ui/useKeys";
import { filtersIn, forApi } from "./filterNames";

const TABLES = [
  ["runs", "Runs", "A row for each run, with its totals, outcome and metadata."],
  ["steps", "Steps", "A row for each of their steps, with its times, tokens and error, and without its payload."],
];

export function ParquetButton({ filters }: { filters: Params }) {
  const [isOpen, setOpen] = useState(false);
  const [isAnonymous, setAnonymous] = useState(false);
  const anonymise = isAnonymous ? "true" : null;
  useKeys({ s: () => setOpen(true) });
  return (
    <>
      <IconButton icon="download" label="Download as Parquet" shortcut="s" onClick={() => setOpen(true)} />
      {isOpen && (
        <Dialog title="Download as Parquet" onClose={() => setOpen(false)}>
          <p className="muted">Every run that meets the filters, for your own SQL or data frames.</p>
          <Anonymise isOn={isAnonymous} onChange={setAnonymous} />
          <ul className="export-formats">
            {TABLES.map(([table, label, holds]) => (
              <li key={table}>
                <a
                  href={withParams("/api/parquet", { ...withSince(forApi(filtersIn(filters))), table, anonymise })}
                  download
                >
                  <strong>{label}</strong>
                  <span className="muted mono">.parquet</span>
                  <span className="muted">{holds}</span>
                </a>
              </li>
            ))}
          </ul>
        </Dialog>
      )}
    </>
  );
}
