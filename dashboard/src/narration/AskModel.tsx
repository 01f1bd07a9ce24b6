import { Link } from "wouter";
import { Needs } from "../access/Needs";
import { useMay } from "../access/roles";
import { useServerInfo } from "../api/queries";
import { Callout } from "../ui/Callout";
import { count } from "../ui/format";
import type { Beat } from "./queries";
import { type AskPath, useAsking } from "./useAsking";

/** Says who wrote the sentences, and offers to send the steps to the model. */
export function AskModel({ beats, path }: { beats: Beat[]; path: AskPath }) {
  const server = useServerInfo().data;
  const mayAsk = useMay("edit");
  const isAdmin = useMay("admin");
  const { ask, stop, isAsking, isStopping, problem } = useAsking();
  const written = beats.filter((beat) => beat.model_text).length;
  const flagged = beats.filter((beat) => !beat.verified).length;
  if (!server) return <div className="ask-model" />;
  if (!isAdmin && !server.model_origin) return <p className="ask-model muted">Told from a template.</p>;
  if (!server.model_origin) {
    return (
      <p className="ask-model muted">
        Told from a template. <Link href="/settings#model">Set a model</Link> to have it told in freer words.
      </p>
    );
  }

  const model = `${server.model_name ?? "the model"} at ${hostOf(server.model_origin)}`;
  const isDone = written === beats.length;
  return (
    <div className="ask-model stack">
      <div className="row">
        <div className="grow muted">
          <p role="status">
            {written > 0 || isAsking ? `${count(written)} of ${count(beats.length)} told by ${model}. ` : null}
            {flagged > 0 && <strong className="danger">{count(flagged)} flagged.</strong>}
          </p>
          {!isDone && !isAsking && (
            <Needs permission="edit" to="ask the model">
              <p>Asking sends the start of each step's text to {written ? "it" : model}.</p>
            </Needs>
          )}
        </div>
        {isAsking && <progress aria-label="Steps told" value={written} max={beats.length} />}
        {mayAsk && (isAsking || !isDone) && (
          <button type="button" className="button small" onClick={isAsking ? stop : () => ask(path)}>
            {isAsking ? (isStopping ? "Stopping…" : "Stop") : written ? "Ask for the rest" : "Ask the model"}
          </button>
        )}
      </div>
      {problem && (
        <Callout tone="warning">
          <p role="alert">{problem} The template tells the rest.</p>
        </Callout>
      )}
    </div>
  );
}

function hostOf(url: string): string {
  return URL.parse(url)?.host || url;
}
