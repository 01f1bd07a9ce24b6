import type { Answer } from "../../api/types";
import { count, plural, shortId } from "../../ui/format";
import { runLink } from "../../ui/links";

const PLACEHOLDER = /(\[\w+:[0-9a-f]{12}\])/;

export function Redacted({ text }: { text: string }) {
  return (
    <output className="mono" aria-label="As it would be stored">
      {text.split(PLACEHOLDER).map((piece, place) =>
        // biome-ignore lint/suspicious/noArrayIndexKey: a piece is known only by its place
        place % 2 ? <mark key={place}>{piece}</mark> : piece,
      )}
    </output>
  );
}

export function Findings({ preview: { runs, found } }: { preview: Answer<"RedactionPreview"> }) {
  if (runs === 0) return <p className="muted">No run has been recorded yet.</p>;
  const latest = runs === 1 ? "the latest run" : `the latest ${count(runs)} runs`;
  if (found.length === 0) return <p className="muted">Nothing in {latest} would have been replaced.</p>;
  return (
    <>
      <p className="muted">In {latest}, these would have been replaced. Saving does not remove them.</p>
      <dl className="findings">
        {found.map(({ kind, count: values, examples }) => (
          <div key={kind}>
            <dt>
              <strong>{kind}</strong> <span className="muted">{plural(values, "value")}</span>
            </dt>
            {examples.map(({ value, run_id }) => (
              <dd key={value} className="row">
                <code className="clip grow" title={value}>
                  {value}
                </code>
                {run_id && (
                  <a
                    className="mono"
                    href={runLink(run_id)}
                    target="_blank"
                    rel="noreferrer"
                    title="Open the run in a new tab"
                  >
                    {shortId(run_id)}
                  </a>
                )}
              </dd>
            ))}
          </div>
        ))}
      </dl>
    </>
  );
}
