import { useQuery } from "@tanstack/react-query";
import { use, useState } from "react";
import { SignedIn, useMay } from "../access/roles";
import { get } from "../api/client";
import { runPath, useServerInfo } from "../api/queries";
import type { Notice, Run } from "../api/types";
import { Command } from "../connect/Command";
import { Callout, Warnings } from "../ui/Callout";
import { Choice } from "../ui/Choice";
import { Dialog } from "../ui/Dialog";
import { plural } from "../ui/format";
import { Pending } from "../ui/States";
import { MakeTest } from "./MakeTest";
import { CLIENTS, type Client, snippetOf } from "./snippets";

type Readiness = { available: boolean; reason: string | null; calls: number; warnings: Notice[] };

export default function StandInDialog({ run, onClose }: { run: Run; onClose: () => void }) {
  const query = useQuery({ queryKey: ["stand-in", run.id], queryFn: () => get<Readiness>(`${runPath(run.id)}/llm`) });
  const readiness = query.data;
  return (
    <Dialog title="Use this run as the model, or as a test" wide onClose={onClose}>
      {!readiness && <Pending query={query} />}
      {readiness?.available === false && <Callout tone="warning">{readiness.reason}</Callout>}
      {readiness?.available && (
        <>
          <Warnings notices={readiness.warnings} />
          <AsTheModel runId={run.id} calls={readiness.calls} />
          <MakeTest runId={run.id} said={readiness.warnings} />
        </>
      )}
    </Dialog>
  );
}

function AsTheModel({ runId, calls }: { runId: string; calls: number }) {
  const [client, setClient] = useState<Client>("environment");
  const [isLive, setLive] = useState(false);
  const [isAnyTime, setAnyTime] = useState(false);
  const needsToken = use(SignedIn)?.token_required ?? false;
  const mayGoLive = useMay("edit");
  const lacksModel = useServerInfo().data?.model_origin === null;
  const options = [isLive && "live", isAnyTime && "any-time"].filter(Boolean).join(",");
  const root = `${location.origin}${runPath(runId)}/llm${options && `/${options}`}`;
  return (
    <section className="stack" aria-label="As the model">
      <h3 className="eyebrow">As the model</h3>
      <p className="muted">
        Point your agent here, and it gets this run's {plural(calls, "recorded answer")} for free. At the first request
        that differs, it{" "}
        {isLive ? "goes on with the configured model, at its price" : "gets the difference as an error"}.
      </p>
      <div className="row wrap roomy">
        <Choice label="Client" options={CLIENTS} value={client} onChange={setClient} />
        <label
          className="check push"
          title={mayGoLive ? undefined : "It takes an editor or an admin to spend on the model"}
        >
          <input type="checkbox" checked={isLive} disabled={!mayGoLive} onChange={() => setLive(!isLive)} /> Go live at
          a difference
        </label>
        <label className="check">
          <input type="checkbox" checked={isAnyTime} onChange={() => setAnyTime(!isAnyTime)} /> Ignore dates and times
        </label>
      </div>
      {isLive && lacksModel && <Callout tone="warning">No model is configured. Give its URL in Settings.</Callout>}
      <Command code={snippetOf(client, root, needsToken)} label="Copy the snippet" />
      {needsToken && (
        <p className="muted">
          First set <code>TOKEN</code> to the token that you signed in with.
        </p>
      )}
    </section>
  );
}
