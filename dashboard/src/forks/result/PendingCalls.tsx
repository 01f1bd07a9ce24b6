import { Needs } from "../../access/Needs";
import { Value } from "../../payload/Value";
import { Refusal } from "../../ui/Callout";
import { Choice } from "../../ui/Choice";
import { oneLine, plural } from "../../ui/format";
import { type Fork, useForkAction } from "../queries";
import { useKept } from "../useKept";
import { typed } from "../values";

type Kind = "result" | "error";

const KINDS: [Kind, string][] = [
  ["result", "It returns"],
  ["error", "It fails"],
];

export function PendingCalls({ fork }: { fork: Fork }) {
  return fork.pending.map((call) => <Supply key={call.id} forkId={fork.id} call={call} />);
}

function Supply({ forkId, call }: { forkId: string; call: Fork["pending"][number] }) {
  const [{ kind, text }, change] = useKept<{ kind: Kind; text: string }>(
    `result ${forkId} ${call.id}`,
    (saved) => saved ?? { kind: "result", text: "" },
  );
  const supply = useForkAction(forkId, "tool-results");
  const value = kind === "result" ? typed(text) : text;
  const isReady = !supply.isPending && (kind === "result" || text !== "");
  const submit = () => isReady && supply.mutate({ id: call.id, [kind]: value });
  const reading = text === "" ? "Empty" : typeof value === "string" ? "Text" : "JSON";
  return (
    <section className="panel stack finding amber" aria-label={`Pending call of ${call.name}`}>
      <h2 className="headline">
        What does <code>{oneLine(call.name)}</code> give?
      </h2>
      <p className="muted text">
        {call.reason} The answer goes to {plural(call.run_ids.length, "sample")}, marked as supplied.
      </p>
      <div className="columns">
        <div className="request">
          <Value value={call.arguments} />
        </div>
        <Needs permission="edit" to="supply a result">
          <div className="stack">
            <textarea
              className="mono grow"
              aria-label={kind === "result" ? "Result" : "Error message"}
              placeholder={kind === "result" ? "JSON or text" : "The error's message"}
              spellCheck={false}
              value={text}
              onChange={(event) => change({ text: event.target.value })}
              onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit()}
            />
            <div className="row">
              <Choice
                label="Result or error"
                options={KINDS}
                value={kind}
                onChange={(next) => change({ kind: next })}
              />
              <span className="muted push">{reading}</span>
              <button type="button" className="button primary" title="Ctrl Enter" disabled={!isReady} onClick={submit}>
                Supply and go on
              </button>
            </div>
          </div>
        </Needs>
      </div>
      <Refusal error={supply.error} />
    </section>
  );
}
