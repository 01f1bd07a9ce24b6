import { useMutation } from "@tanstack/react-query";
import { type SubmitEvent, useState } from "react";
import { get, withParams } from "../api/client";
import { runPath } from "../api/queries";
import type { Notice } from "../api/types";
import { LongText } from "../payload/LongText";
import { Refusal, Warnings } from "../ui/Callout";
import { Card } from "../ui/Card";
import { Choice } from "../ui/Choice";
import { bytes } from "../ui/format";

type Way = "command" | "agent";
type TestFile = { name: string; content: string };

const WAYS: [Way, string][] = [
  ["command", "Command"],
  ["agent", "Python function"],
];

/** `said` are the warnings that the dialog shows already. */
export function MakeTest({ runId, said }: { runId: string; said: Notice[] }) {
  const [way, setWay] = useState<Way>("command");
  const [start, setStart] = useState("");
  const test = useMutation({
    mutationFn: () =>
      get<{ files: TestFile[]; warnings: Notice[] }>(withParams(`${runPath(runId)}/test`, { [way]: start.trim() })),
  });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    test.mutate();
  }

  return (
    <form className="stack" aria-label="Regression test" onSubmit={submit}>
      <h3 className="eyebrow">As a regression test</h3>
      <p className="muted">
        A pytest file and the recording. It runs your agent offline, and fails with a diff when a request changes. From
        a terminal: <code>agent-debugger make-test {runId}</code>
      </p>
      <div className="row">
        <Choice label="How the agent is started" options={WAYS} value={way} onChange={setWay} />
        <input
          type="text"
          className="grow mono"
          aria-label={way === "command" ? "Command that runs the agent" : "Function that runs the agent"}
          placeholder={way === "command" ? "python agent.py" : "module:function"}
          value={start}
          onChange={(event) => {
            setStart(event.target.value);
            test.reset();
          }}
        />
        <button type="submit" className="button primary" disabled={test.isPending}>
          Make the test
        </button>
      </div>
      <Refusal error={test.error} />
      <Warnings
        notices={test.data?.warnings.filter(({ message }) => !said.some((each) => each.message === message)) ?? []}
      />
      {test.data?.files.map((file) => (
        <Card
          key={file.name}
          title={<span className="mono">{file.name}</span>}
          preview={bytes(new Blob([file.content]).size)}
          actions={
            <button
              type="button"
              className="button quiet"
              aria-label={`Download ${file.name}`}
              onClick={() => save(file)}
            >
              Download
            </button>
          }
        >
          <pre>
            <LongText text={file.content} />
          </pre>
        </Card>
      ))}
      {test.data && <p className="muted">Keep them in one folder.</p>}
    </form>
  );
}

function save({ name, content }: TestFile): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
