import "../forks.css";
import { useState } from "react";
import { Link } from "wouter";
import { useRun, useSteps } from "../../api/queries";
import type { Run, Step } from "../../api/types";
import { runTitle } from "../../ui/format";
import { stepLink } from "../../ui/links";
import { BackToRuns, Empty, Pending } from "../../ui/States";
import { useParams } from "../../ui/useParams";
import { useTitle } from "../../ui/useTitle";
import { Parentage } from "../Parentage";
import { type Fork, useFork } from "../queries";
import { Editor } from "./Editor";
import { useSubject } from "./subject";

export default function EditorPage() {
  const { step } = useParams();
  if (step) return <OfStep key={step} stepId={step} />;
  return (
    <Empty icon="fork" title="A fork starts from a step">
      <p>Open a run, select a model call and choose “Fork”.</p>
      <BackToRuns />
    </Empty>
  );
}

function OfStep({ stepId }: { stepId: string }) {
  const run = useRun(stepId.slice(0, 32));
  // The editor takes it out of the address.
  const [from] = useState(useParams().from);
  if (!run.data) return <Pending query={run} />;
  return from ? <Again run={run.data} stepId={stepId} forkId={from} /> : <OfRun run={run.data} stepId={stepId} />;
}

type Props = { run: Run; stepId: string; earlier?: Fork };

function Again({ forkId, ...props }: Props & { forkId: string }) {
  const fork = useFork(forkId);
  return fork.isPending ? <Pending query={fork} /> : <OfRun {...props} earlier={fork.data} />;
}

function OfRun(props: Props) {
  const steps = useSteps(props.run);
  useTitle(`Fork ${runTitle(props.run)}`);
  return steps.data ? <OfCall {...props} steps={steps.data} /> : <Pending query={steps} />;
}

function OfCall({ run, stepId, steps, earlier }: Props & { steps: Step[] }) {
  const query = useSubject(stepId, steps);
  const subject = query.data;
  if (!subject) return <Pending query={query} />;
  if (!subject.draft.available) {
    return (
      <Empty icon="fork" title="This step cannot be forked">
        <p role="alert">{subject.draft.reason}</p>
        <Link className="button" href={stepLink(stepId)}>
          Back to the step
        </Link>
      </Empty>
    );
  }
  return (
    <div className="page forks">
      <div className="row">
        <h1 className="page-title">New fork</h1>
        <Parentage run={run} stepId={subject.stepId} />
      </div>
      <Editor run={run} subject={subject} earlier={earlier} />
    </div>
  );
}
