import "./export.css";
import { useState } from "react";
import { withParams } from "../api/client";
import { type Timeline, timelinePath } from "../api/timeline";
import type { Run } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { useKeys } from "../ui/useKeys";
import { Anonymise } from "./Anonymise";
import { IS_RECORDING } from "./recording";

type Props = { timeline: Timeline } | { pair: [Run, Run] };

const FORMATS = [
  ["html", "Recording", ".html", "One file that replays in any browser, with no server. To attach to a bug report."],
  ["site", "Static site", ".zip", "The same, with a file for each step that loads when it is opened. For long runs."],
  ["json", "JSON", ".json", "Runs, steps and notes for people and scripts. It imports again unchanged."],
  ["otlp", "OTLP", ".otlp.json", "The spans and logs as they were sent, for other tools. It imports again too."],
  ["csv", "Table", ".csv", "A row for each step, safe to open in a spreadsheet. Long cells are cut."],
] as const;

export function ExportButton(props: Props) {
  return IS_RECORDING ? null : <Exporter {...props} />;
}

function Exporter(props: Props) {
  const [isOpen, setOpen] = useState(false);
  useKeys({ s: () => setOpen(true) });
  return (
    <>
      <button type="button" className="button" title="Export, to share or keep (s)" onClick={() => setOpen(true)}>
        Export
      </button>
      {isOpen && <ExportDialog subject={props} onClose={() => setOpen(false)} />}
    </>
  );
}

function ExportDialog({ subject, onClose }: { subject: Props; onClose: () => void }) {
  const [name, setName] = useState("");
  const [isAnonymous, setAnonymous] = useState(false);
  const options = { name, anonymise: isAnonymous ? "true" : null };
  const runs = "pair" in subject ? subject.pair : subject.timeline.runs;
  const addressOf = (format: string) =>
    "pair" in subject
      ? withParams("/api/diff/export", { a: subject.pair[0].id, b: subject.pair[1].id, format, ...options })
      : timelinePath(subject.timeline, "/export", { format, ...options });
  return (
    <Dialog title={`Export ${"pair" in subject ? "both runs" : `this ${subject.timeline.kind}`}`} onClose={onClose}>
      <label className="field">
        Title and file name (optional)
        <input type="text" value={name} maxLength={200} onChange={(event) => setName(event.target.value)} />
      </label>
      <Anonymise isOn={isAnonymous} onChange={setAnonymous} />
      <ul className="export-formats">
        {FORMATS.map(([format, label, ending, holds]) => (
          <li key={format}>
            <a href={addressOf(format)} download>
              <strong>{label}</strong>
              <span className="muted mono">{ending}</span>
              <span className="muted">{holds}</span>
            </a>
          </li>
        ))}
      </ul>
      <p className="muted">
        An export holds the prompts, tool results and notes
        {isAnonymous ? ". Read it before you share it." : " as they were recorded, with any secrets in them."}
        {runs.some((run) => run.status === "running") && " It ends with the steps that have arrived so far."}
      </p>
    </Dialog>
  );
}
