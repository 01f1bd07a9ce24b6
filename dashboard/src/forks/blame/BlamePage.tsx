import "../forks.css";
import { useMemo, useRef } from "react";
import { Link } from "wouter";
import { useNearestPassing, useRun } from "../../api/queries";
import type { Run } from "../../api/types";
import { NoPassingRun } from "../../diff/Nearest";
import { Warnings } from "../../ui/Callout";
import { plural, shortId } from "../../ui/format";
import { diffLink } from "../../ui/links";
import { BackToRuns, Empty, Pending } from "../../ui/States";
import { useParams } from "../../ui/useParams";
import { useTitle } from "../../ui/useTitle";
import { Parentage } from "../Parentage";
import { type Preview, useEstimate, useForkDraft } from "../queries";
import { CheckFields } from "../trial/CheckFields";
import { Launch } from "../trial/Launch";
import { NumberField, Options, ServedModel } from "../trial/Options";
import { BLANK_TRIAL, checkOf, requestOf, type Trial } from "../trial/trial";
import { keep, useKept } from "../useKept";
import { Sides } from "./Sides";

const PATH = "/api/blame";

export default function BlamePage() {
  const { failing, passing } = useParams();
  useTitle("Blame");
  if (failing && passing) return <OfTwo key={failing + passing} failingId={failing} passingId={passing} />;
  if (failing) return <AgainstNearest key={failing} id={failing} />;
  return (
    <Empty icon="fork" title="A blame needs a failing run">
      <p>Open one, or a diff, and choose “Test the blame”.</p>
      <BackToRuns />
    </Empty>
  );
}

function AgainstNearest({ id }: { id: string }) {
  const run = useRun(id);
  const nearest = useNearestPassing(id);
  if (!run.data) return <Pending query={run} />;
  if (!nearest.data) return <Pending query={nearest} />;
  if (!nearest.data.run) return <NoPassingRun run={run.data} />;
  return <OfTwo failingId={id} passingId={nearest.data.run.id} />;
}

function OfTwo({ failingId, passingId }: { failingId: string; passingId: string }) {
  const failing = useRun(failingId);
  const passing = useRun(passingId);
  if (!failing.data) return <Pending query={failing} />;
  if (!passing.data) return <Pending query={passing} />;
  return <Planner one={failing.data} other={passing.data} />;
}

function Planner({ one, other }: { one: Run; other: Run }) {
  const [trial, onChange] = useKept<Trial>(`blame of ${one.id} ${other.id}`, (saved) => saved ?? BLANK_TRIAL);
  // The differences stay in view while a field is wrong.
  const lastPreview = useRef<Preview>(undefined);
  const draft = useForkDraft(lastPreview.current?.step_id).data;
  const tools = useMemo(() => draft?.tools ?? [], [draft]);
  const request = useMemo(
    () => ({ ...requestOf(trial, tools), failing: one.id, passing: other.id }),
    [trial, tools, one.id, other.id],
  );
  const estimate = useEstimate(PATH, request);
  const preview = estimate.data ?? lastPreview.current;
  lastPreview.current = preview;

  // The server puts them the right way round.
  const [failing, passing] = preview?.run_id === other.id ? [other, one] : [one, other];
  const trying = { trial, onChange };
  return (
    <div className="page forks">
      <div className="row">
        <h1 className="page-title">Test the blame</h1>
        <Parentage run={failing} stepId={preview?.step_id} />
        <Link className="button" href={diffLink(passing.id, failing.id)}>
          Diff with passing run {shortId(passing.id)}
        </Link>
      </div>
      <div className="fork-columns">
        <div className="stack roomy">
          <p className="muted">
            Each difference is taken from the passing run and swapped into the failing one, alone. Its samples are
            compared with unedited controls.
          </p>
          {preview ? <Differences preview={preview} /> : <Unplanned estimate={estimate} />}
        </div>
        <aside className="panel trial" aria-label="How it is run">
          <div className="stack trial-form">
            <div className="trial-fields">
              <NumberField name="samples" usual={20} {...trying} />
              <ServedModel recorded={draft?.model ?? null} {...trying} />
            </div>
            <CheckFields tools={tools} otherNames={[...failing.tools, ...passing.tools]} {...trying} />
            {preview && !checkOf(trial, tools) && (
              <p className="muted text">
                <span className="tag amber">guessed check</span> Until you give one, it passes if it{" "}
                {preview.check_summary}.
              </p>
            )}
            <Options {...trying} />
          </div>
          <Launch
            action="Test them"
            path={PATH}
            request={request}
            estimate={estimate}
            onStarted={(forkId) => keep(`fork ${forkId}`, { trial })}
          />
        </aside>
      </div>
    </div>
  );
}

function Unplanned({ estimate }: { estimate: ReturnType<typeof useEstimate> }) {
  if (!estimate.error) return <Pending query={estimate} />;
  return (
    <Empty icon="fork" title="There is nothing to test">
      <p>{estimate.error.message}</p>
    </Empty>
  );
}

function Differences({ preview }: { preview: Preview }) {
  const arms = preview.arms.filter((arm) => !arm.is_control);
  return (
    <>
      <Warnings notices={preview.warnings.filter(({ code }) => code !== "check_guessed")} />
      <section className="stack" aria-label="Differences">
        <h2 className="eyebrow">{plural(arms.length, "difference")} to test</h2>
        {arms.map((arm, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: an arm is known by its place
          <article key={place} className="panel stack difference">
            <h3 className="text">{arm.label}</h3>
            <Sides arm={arm} />
          </article>
        ))}
      </section>
    </>
  );
}
