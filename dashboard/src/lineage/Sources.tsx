/** Lineage in a step's first view. It adds to the step, so nothing stands in for it while it loads. */

import type { Run, Step } from "../api/types";
import { Callout } from "../ui/Callout";
import { count, plural } from "../ui/format";
import { Paged } from "../ui/Paged";
import { setParams } from "../ui/useParams";
import { FirstSaid, NamedValue, SourceLink, Verdict } from "./Origin";
import { useLineage } from "./queries";
import { flaggedFirst, VERDICTS } from "./wording";

const MOST_INVENTIONS = 3;
const MOST_SOURCES = 6;

type Props = { run: Run; step: Step };

export function Inventions({ run, step }: Props) {
  const invented = useLineage(run, step.id).data?.values.filter(({ verdict }) => verdict === "invented") ?? [];
  if (invented.length === 0) return null;
  return (
    <Callout tone="warning">
      <strong>
        The model brought in {invented.length === 1 ? "a value" : plural(invented.length, "value")} from nowhere.
      </strong>
      <Paged items={invented} size={MOST_INVENTIONS}>
        {(traced) => (
          <p className="row invention">
            <NamedValue traced={traced} />
            <FirstSaid traced={traced} here={step.id} />
          </p>
        )}
      </Paged>
      <p className="muted">{VERDICTS.invented.meaning}</p>
    </Callout>
  );
}

export function Sources({ run, step }: Props) {
  const { data, error } = useLineage(run, step.id);
  if (error && !data) return <p className="muted">The sources of its values could not be read. {error.message}</p>;
  const values = flaggedFirst(data?.values ?? []).filter(({ verdict }) => verdict !== "trivial");
  if (values.length === 0) return null;
  return (
    <section className="value-sources" aria-label="Sources">
      <div className="row">
        <h3 className="eyebrow grow">Where the values came from</h3>
        <button type="button" className="more" onClick={() => setParams({ view: "lineage", trace: null })}>
          {values.length > MOST_SOURCES ? `Follow all ${count(values.length)} back` : "Follow them back"}
        </button>
      </div>
      <ul>
        <Paged items={values.slice(0, MOST_SOURCES)}>
          {(traced) => (
            <li>
              <NamedValue traced={traced} />
              <span className="row">
                {traced.source ? <SourceLink source={traced.source} /> : <Verdict verdict={traced.verdict} />}
              </span>
            </li>
          )}
        </Paged>
      </ul>
    </section>
  );
}
