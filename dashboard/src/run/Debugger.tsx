import { useMemo, useState } from "react";
import { useLocation } from "wouter";
import { runOf, ShownTimeline, type Timeline } from "../api/timeline";
import type { Step } from "../api/types";
import { TraceSelection } from "../lineage/TraceSelection";
import { Caption } from "../narration/Caption";
import { NarrationView } from "../narration/NarrationView";
import { Perspective } from "../perspectives/Perspective";
import { PERSPECTIVES, usePerspective } from "../perspectives/usePerspective";
import { toggled } from "../player/breakpoints";
import { PlayerBar } from "../player/PlayerBar";
import { useBreakpoints } from "../player/useBreakpoints";
import { usePlayer } from "../player/usePlayer";
import { IS_RECORDING } from "../share/recording";
import { AfterPayload } from "../step/AfterPayload";
import { StepPane } from "../step/StepPane";
import { SuspectList } from "../suspects/SuspectList";
import { useOpeningSuspect } from "../suspects/useOpeningSuspect";
import { ShownSuspects } from "../suspects/useSuspects";
import { CrashGuard } from "../ui/CrashGuard";
import { count } from "../ui/format";
import { runLink } from "../ui/links";
import { Tabs } from "../ui/Tabs";
import { useKeys } from "../ui/useKeys";
import { setParams, useParams } from "../ui/useParams";
import { StepTree } from "./StepTree";
import { TokenChart } from "./TokenChart";
import { innermostFailures, openingStep } from "./tree";
import { useSelection } from "./useSelection";

/** The three panes of a run or session: its steps from some perspective, the selected one, and the player. */
export function Debugger({ timeline, steps }: { timeline: Timeline; steps: Step[] }) {
  const [selectedId, select] = useSelection(() => player.release());
  const [breakpoints, setBreakpoints] = useBreakpoints();
  const [perspective, setPerspective] = usePerspective();
  const [, navigate] = useLocation();
  const byId = useMemo(() => new Map(steps.map((step) => [step.id, step])), [steps]);
  const failures = useMemo(() => innermostFailures(steps, byId), [steps, byId]);
  const real = useMemo(() => steps.filter((step) => !step.plumbing), [steps]);

  const params = useParams();
  const showsPlumbing = params.plumbing === "1" || real.length === 0;
  const playable = showsPlumbing ? steps : real;
  const failedRun = timeline.runs.findLast((run) => run.status === "failed");
  const downfall = useMemo(
    () =>
      failedRun &&
      openingStep(
        steps.filter((step) => step.run_id === failedRun.id),
        failedRun,
      ),
    [steps, failedRun],
  );
  // What the agent is doing, or was when it died. It is chosen once, so that the page stays put as the run goes on.
  const [unfinishedId] = useState(() => playable.findLast((step) => step.status === "running")?.id);
  const firstOfFork = useMemo(() => real.find(({ origin }) => origin && origin !== "recorded"), [real]);
  const [first] = timeline.runs;
  const hasSuspects = timeline.kind === "run" && !IS_RECORDING;
  const failedQuietly = (first.status === "failed" || first.outcome === "failure") && failures.length === 0;
  const suspicion = useOpeningSuspect(first, hasSuspects && failedQuietly && !selectedId && !firstOfFork);
  const suspected = byId.get(suspicion.stepId ?? "");
  const opening = firstOfFork ?? suspected ?? downfall ?? failures[0] ?? byId.get(unfinishedId ?? "") ?? playable[0];
  const selected = byId.get(selectedId ?? "") ?? opening;

  // Plumbing that a link or an error leads to is shown even while the rest is folded.
  const exception = selected?.plumbing ? selected : undefined;
  const shown = useMemo(
    () => (showsPlumbing ? steps : steps.filter((step) => !step.plumbing || step === exception)),
    [steps, showsPlumbing, exception],
  );

  const player = usePlayer({ timeline, steps, plumbing: showsPlumbing, breakpoints, selected, onMove: select });

  function goTo(step: Step | undefined) {
    if (!step) return;
    player.release();
    select(step.id);
  }

  const here = selected?.index ?? -1;
  const nextError = () => goTo(failures.find((step) => step.index > here) ?? failures[0]);
  const togglePlumbing = () => setParams({ plumbing: showsPlumbing ? null : 1 });
  const toggleBreakpoint = (step: Step) => setBreakpoints(toggled(breakpoints, { index: step.index }));
  const isCall = (step: Step) => step.type === "llm_call";
  useKeys({
    e: nextError,
    p: togglePlumbing,
    b: () => selected && toggleBreakpoint(selected),
    l: () => selected?.linked_run_id && navigate(runLink(selected.linked_run_id)),
    "[": () => goTo(steps.findLast((step) => isCall(step) && step.index < here)),
    "]": () => goTo(steps.find((step) => isCall(step) && step.index > here)),
  });

  if (!selected || suspicion.isAwaited) return null;
  const run = runOf(timeline, selected);
  return (
    <ShownTimeline value={timeline}>
      <ShownSuspects value={hasSuspects ? suspicion.suspects : undefined}>
        {/* biome-ignore lint/a11y/noStaticElementInteractions: it only notices that someone has begun to write */}
        <div className="panes" onFocus={(event) => event.target.matches("textarea") && player.release()}>
          <section className="steps" aria-label="Steps">
            <div className="pane-bar row">
              <h2 className="eyebrow grow">Steps</h2>
              <Tabs label="Perspective" tabs={PERSPECTIVES} value={perspective} onChange={setPerspective} />
              {failures.length > 0 && (
                <button
                  type="button"
                  className="button quiet small danger"
                  title="Go to the next error (e)"
                  onClick={nextError}
                >
                  {failures.length === 1 ? "Go to the error" : `Next of ${count(failures.length)} errors`}
                </button>
              )}
              {real.length > 0 && real.length < steps.length && (
                <label className="check" title="Framework spans, wrappers and duplicates (p)">
                  <input type="checkbox" checked={showsPlumbing} onChange={togglePlumbing} />
                  Plumbing ({count(steps.length - real.length)})
                </label>
              )}
            </div>
            <CrashGuard key={perspective}>
              {perspective === "" ? (
                <StepTree
                  shown={shown}
                  byId={byId}
                  runs={timeline.kind === "session" ? timeline.runs : undefined}
                  selected={selected}
                  breakpoints={breakpoints}
                  onSelect={goTo}
                  onBreakpoint={toggleBreakpoint}
                />
              ) : (
                <div className="steps-view">
                  <AfterPayload run={run} step={selected}>
                    {perspective === "narration" ? (
                      <NarrationView timeline={timeline} steps={shown} selected={selected} onSelect={goTo} />
                    ) : (
                      <Perspective
                        of={perspective}
                        timeline={timeline}
                        steps={steps}
                        shown={shown}
                        byId={byId}
                        selected={selected}
                        onSelect={goTo}
                      />
                    )}
                  </AfterPayload>
                </div>
              )}
            </CrashGuard>
            {hasSuspects && (
              <AfterPayload run={run} step={selected}>
                <SuspectList run={run} selected={selected} onSelect={(id) => goTo(byId.get(id))} />
              </AfterPayload>
            )}
            {(perspective === "" || perspective === "system") && (
              <TokenChart steps={steps} selected={selected} onSelect={goTo} />
            )}
          </section>
          <StepPane timeline={timeline} run={run} step={selected} />
        </div>
      </ShownSuspects>
      <Caption timeline={timeline} selected={selected} />
      {!IS_RECORDING && <TraceSelection />}
      <PlayerBar
        player={player}
        steps={shown}
        selected={selected}
        breakpoints={breakpoints}
        onScrub={goTo}
        onBreakpoints={setBreakpoints}
      />
    </ShownTimeline>
  );
}
