import "./step.css";
import { useMemo } from "react";
import type { Timeline } from "../api/timeline";
import type { Run, Step } from "../api/types";
import { GraphView } from "../entities/GraphView";
import { patternOf, Sought } from "../payload/sought";
import { StepIcon } from "../ui/Badges";
import { CrashGuard } from "../ui/CrashGuard";
import { oneLine } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Tabs } from "../ui/Tabs";
import { useKeys } from "../ui/useKeys";
import { setParams, useParams } from "../ui/useParams";
import { AfterPayload } from "./AfterPayload";
import { StepBody } from "./StepBody";
import { type View, viewsOf } from "./views";

export function StepPane({ timeline, run, step }: { timeline: Timeline; run: Run; step: Step }) {
  const { view: asked, q = "" } = useParams();
  const sought = useMemo(() => patternOf(q), [q]);
  const views = viewsOf(step);
  const view = views.find(([each]) => each === asked)?.[0] ?? "";
  const show = (next: View) => setParams({ view: next });
  useKeys(Object.fromEntries(views.map(([each], place) => [place + 1, () => show(each)])));

  return (
    <section className="step" aria-label="Selected step" data-step={step.id}>
      <header className="pane-bar row">
        <StepIcon type={step.type} failed={step.status === "error"} />
        <h2 className="clip grow">{oneLine(step.name)}</h2>
        {sought && (
          <button
            type="button"
            className="button small sought"
            title="Stop marking these words"
            aria-label={`Stop marking ${q}`}
            onClick={() => setParams({ q: null })}
          >
            <span className="clip">{q}</span> <Icon name="close" />
          </button>
        )}
        <Tabs label="View" tabs={views} value={view} onChange={show} />
      </header>
      {view === "entities" ? (
        <div className="step-canvas">
          <CrashGuard>
            <AfterPayload run={run} step={step}>
              <GraphView timeline={timeline} selected={step} />
            </AfterPayload>
          </CrashGuard>
        </div>
      ) : (
        <Sought value={sought}>
          <StepBody key={step.id + q} timeline={timeline} run={run} step={step} view={view} />
        </Sought>
      )}
    </section>
  );
}
