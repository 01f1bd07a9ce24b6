import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { noticeSignOut } from "../api/cache";
import { hasStatus } from "../api/client";
import { type Timeline, timelinePath } from "../api/timeline";
import type { Breakpoint, StateEvent, Step } from "../api/types";
import { type Listener, Replay, type Wanted } from "./Replay";

/** `stopped` is a pause that a breakpoint caused. */
export type PlayerState = "paused" | "playing" | "reconnecting" | "stopped" | "ended";
export type Player = ReturnType<typeof usePlayer>;

const RETRY_MS = 700;
/** No answer, or that of a server or proxy that is restarting. */
const PASSING_FAULTS = [null, 502, 503, 504];

type Options = {
  timeline: Timeline;
  steps: Step[];
  plumbing: boolean;
  breakpoints: Breakpoint[];
  selected: Step | undefined;
  onMove: (stepId: string) => void;
};

/** The server moves the selection during play and on next and previous. Any other selection is the page's own. */
export function usePlayer({ timeline, steps, plumbing, breakpoints, selected, onMove }: Options) {
  const [replay] = useState(() => new Replay(timelinePath(timeline, "/replay")));
  const [state, setState] = useState<PlayerState>("paused");
  const [speed, setSpeed] = useState(1);
  const [error, setError] = useState<Error | null>(null);
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  // Counts the times that the user took over, after which what the server says of earlier actions is ignored.
  const turn = useRef(0);

  const isPlaying = state === "playing" || state === "reconnecting";

  const wanted = useRef<Wanted>({ index: 0, speed, breakpoints, plumbing, stepCount: 0 });
  useLayoutEffect(() => {
    Object.assign(wanted.current, { speed, breakpoints, plumbing, stepCount: steps.length });
  });
  useLayoutEffect(() => {
    wanted.current.index = selected?.index ?? 0;
  }, [selected?.index]);

  /** Actions reach the server one at a time, so that each starts where the last one ended. */
  function enqueue(action: () => Promise<unknown>) {
    queue.current = queue.current.then(action).catch(fail);
  }

  function fail(reason: Error) {
    noticeSignOut(reason);
    halt("paused");
    setError(reason);
  }

  function halt(next: PlayerState) {
    replay.stopListening();
    setState(next);
  }

  function moveTo(index: number, stepId = steps[index]?.id) {
    wanted.current.index = index;
    if (stepId) onMove(stepId);
  }

  /** Pauses where the page is, whatever the server has reached meanwhile. */
  function release() {
    turn.current += 1;
    setState("paused");
    if (!isPlaying) return;
    enqueue(() => {
      replay.stopListening();
      return replay.adjust("pause", wanted.current);
    });
  }

  function play() {
    const playable = plumbing ? steps : steps.filter((step) => !step.plumbing);
    if (wanted.current.index >= (playable.at(-1)?.index ?? 0)) moveTo(playable[0]?.index ?? 0);
    setError(null);
    setState("playing");
    connect(++turn.current);
  }

  /** Plays from the step that the page shows, and after a lost connection tries that again until the user takes over. */
  function connect(mine: number) {
    const isMine = () => turn.current === mine;
    const listener: Listener = {
      onStep: ({ index, step }) => isMine() && moveTo(index, step.id),
      onState: (event) => isMine() && follow(event),
      onLost: reconnect,
    };

    function reconnect() {
      if (!isMine()) return;
      const next = ++turn.current;
      // The old session may have played on unseen.
      enqueue(async () => replay.end());
      setState("reconnecting");
      setTimeout(connect, RETRY_MS, next);
    }

    enqueue(async () => {
      if (!isMine()) return;
      try {
        await replay.play(wanted.current, listener);
        if (isMine()) setState((now) => (now === "reconnecting" ? "playing" : now));
      } catch (reason) {
        if (!PASSING_FAULTS.some((status) => hasStatus(reason, status))) throw reason;
        reconnect();
      }
    });
  }

  function follow(event: StateEvent) {
    if (event.state !== "playing") halt(event.state === "ended" ? "ended" : "stopped");
  }

  function step(action: "next" | "prev") {
    if (state !== "paused") release();
    const mine = turn.current;
    setError(null);
    enqueue(async () => {
      if (turn.current !== mine) return;
      const { index } = await replay.step(action, wanted.current);
      if (turn.current === mine) moveTo(index);
    });
  }

  const adjust = useEffectEvent(() => {
    if (state === "playing") enqueue(() => replay.adjust("set", wanted.current));
  });
  const leave = useEffectEvent(() => {
    turn.current += 1;
    enqueue(async () => replay.end());
  });
  const pause = useEffectEvent(release);
  // biome-ignore lint/correctness/useExhaustiveDependencies: these are what a playing session must hear of
  useEffect(() => adjust(), [speed, breakpoints]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a session plays either with plumbing or without
  useEffect(() => pause(), [plumbing]);
  useEffect(() => () => leave(), []);

  return { state, isPlaying, error, speed, setSpeed, step, release, toggle: isPlaying ? release : play };
}
