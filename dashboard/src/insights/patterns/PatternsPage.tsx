import "./patterns.css";
import type { Answer } from "../../api/types";
import { Stale, Warnings } from "../../ui/Callout";
import { Choice } from "../../ui/Choice";
import { count, plural } from "../../ui/format";
import { Pager } from "../../ui/Pager";
import { Empty, Pending } from "../../ui/States";
import { setParams, useParams } from "../../ui/useParams";
import { Frame } from "../Frame";
import { Assumed } from "../Notes";
import { useCounted } from "../queries";
import { ErrorGroups } from "./ErrorGroups";
import { PatternRow } from "./PatternRow";

type Patterns = Answer<"Patterns">;

const PAGE_SIZE = 20;
const KINDS: [string, string][] = [
  ["", "All"],
  ["failure", "Failure"],
  ["success", "Success"],
  ["efficiency", "Efficiency"],
  ["satisfaction", "Satisfaction"],
];
const NEEDS: Record<string, string> = {
  efficiency: "These need passing runs with a cost, tokens or times.",
  satisfaction: "These need scores, from evaluation events or from the review.",
};

const isFailure = ({ kind }: Answer<"Pattern">) => Number(kind === "failure");
const failuresFirst = (one: Answer<"Pattern">, other: Answer<"Pattern">) => isFailure(other) - isFailure(one);

export default function PatternsPage() {
  const { kind = "", cursor } = useParams();
  // Mining is the dearest read of all, and a list that reorders itself is hard to read.
  const query = useCounted<Patterns>("patterns", { kind, cursor, limit: PAGE_SIZE }, { refreshes: false });
  return (
    <Frame title="Patterns" isBehind={query.isPlaceholderData}>
      <div className="patterns-page">
        <section className="stack" aria-label="Patterns">
          <Choice label="Kind" options={KINDS} value={kind} onChange={(kind) => setParams({ kind, cursor: null })} />
          {query.data && <Stale error={query.error} />}
          {query.data ? <Found found={query.data} kind={kind} /> : <Pending query={query} />}
        </section>
        <ErrorGroups />
      </div>
    </Frame>
  );
}

function Found({ found, kind }: { found: Patterns; kind: string }) {
  const { patterns, runs, tried, warnings } = found;
  const effort = `${count(tried)} ${tried === 1 ? "was" : "were"} tried on ${plural(runs, "finished run")}`;
  if (patterns.length === 0) {
    return (
      <>
        <div className="panel no-patterns">
          <Empty
            icon="search"
            title={tried > 0 ? `No ${kind} pattern is beyond chance` : "Too few runs to look for patterns"}
          >
            <p>
              {tried > 0
                ? `${effort}. A weak one may still exist, and show with more runs.`
                : `These filters leave ${plural(runs, "finished run")}, with nothing to set against each other.`}{" "}
              {Object.hasOwn(NEEDS, kind) && NEEDS[kind]}
            </p>
            <p className="note">
              <Assumed runs={found.assumed_successes} />
            </p>
          </Empty>
        </div>
        <Warnings notices={warnings} />
      </>
    );
  }
  return (
    <>
      <Warnings notices={warnings} />
      <ul className="list-panel">
        {patterns.toSorted(failuresFirst).map((pattern) => (
          <PatternRow key={JSON.stringify([pattern.kind, pattern.measure, pattern.filter])} pattern={pattern} />
        ))}
      </ul>
      <p className="muted note">
        A pattern need not be a cause. {effort}, within each agent, and every p-value is adjusted for that number.{" "}
        <Assumed runs={found.assumed_successes} />
      </p>
      <Pager noun="pattern" shown={patterns.length} next={found.next_cursor} />
    </>
  );
}
