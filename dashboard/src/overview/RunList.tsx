import { useMemo } from "react";
import { Link } from "wouter";
import type { Timeline } from "../api/timeline";
import type { Step } from "../api/types";
import { grouped } from "../perspectives/tally";
import { openingStep } from "../run/tree";
import { RunStory } from "../runs/RunStory";
import { StepLink } from "../step/StepLink";
import { Ago } from "../ui/Ago";
import { Mishaps, Status } from "../ui/Badges";
import { cost, count, duration, oneLine, runTitle, shortId } from "../ui/format";
import { runLink } from "../ui/links";
import { Listing } from "./Listing";

export function RunList({ timeline, steps }: { timeline: Timeline; steps: Step[] }) {
  const ofRun = useMemo(() => grouped(steps, (step) => step.run_id), [steps]);
  return (
    <Listing title="Runs" items={timeline.runs} ifNone="">
      {(run, place) => {
        const opening = openingStep(ofRun.get(run.id) ?? [], run);
        const title = `Run ${count(place + 1)}`;
        return (
          <div className="row overview-run">
            <div className="run-name">
              {opening ? <StepLink to={opening.id}>{title}</StepLink> : title}
              <div className="clip muted">{oneLine(runTitle(run))}</div>
            </div>
            <div className="state-lines">
              <Status status={run.status} />
              <Mishaps run={run} />
            </div>
            <RunStory run={run} />
            <div className="run-figures">
              <div>{cost(run.cost_usd)}</div>
              <div className="muted">{duration(run.duration_ms)}</div>
            </div>
            <div className="run-figures muted">
              <Link className="mono" href={runLink(run.id)} title="Open this run alone">
                {shortId(run.id)}
              </Link>
              <div>
                <Ago time={run.started_at ?? run.received_at} />
              </div>
            </div>
          </div>
        );
      }}
    </Listing>
  );
}
