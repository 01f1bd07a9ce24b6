import { ApiError, hasStatus, send } from "../api/client";
import type { Breakpoint, ReplayStarted, StateEvent, StepEvent } from "../api/types";

/** What the page shows, which the session is brought in line with before each action. */
export type Wanted = { index: number; speed: number; breakpoints: Breakpoint[]; plumbing: boolean; stepCount: number };

export type Listener = { onStep: (event: StepEvent) => void; onState: (event: StateEvent) => void; onLost: () => void };

type Session = { path: string; index: number; plumbing: boolean; stepCount: number };

/**
 * One timeline's replay session on the server, started when it is first needed and again when it has expired.
 * The stream is open only during play, because a browser has just six connections to a server for all its tabs.
 */
export class Replay {
  readonly #startPath: string;
  #session: Session | null = null;
  #stream: EventSource | null = null;

  constructor(startPath: string) {
    this.#startPath = startPath;
  }

  /** Plays from the wanted step, and tells the listener of each move until `stopListening`. */
  async play(wanted: Wanted, listener: Listener): Promise<void> {
    const session = await this.#prepared(wanted);
    await this.#listen(session, listener);
    await this.#control(session, { action: "play", speed: wanted.speed, breakpoints: wanted.breakpoints });
  }

  async step(action: "next" | "prev", wanted: Wanted): Promise<StateEvent> {
    const session = await this.#prepared(wanted);
    // From a step that the session skips, it has already gone to a neighbour.
    const hasArrived = action === "next" ? session.index > wanted.index : session.index < wanted.index;
    return this.#control(session, { action: hasArrived ? "set" : action });
  }

  /** Changes a session that is playing. */
  async adjust(action: "pause" | "set", { speed, breakpoints }: Wanted): Promise<StateEvent | null> {
    return this.#session && this.#control(this.#session, { action, speed, breakpoints });
  }

  stopListening(): void {
    this.#stream?.close();
    this.#stream = null;
  }

  end(): void {
    this.stopListening();
    // A session that could not be ended expires by itself.
    if (this.#session) send("DELETE", this.#session.path).catch(() => {});
    this.#session = null;
  }

  async #prepared(wanted: Wanted): Promise<Session> {
    const { index, speed, breakpoints, plumbing, stepCount } = wanted;
    const session = this.#session;
    if (session?.plumbing === plumbing && session.stepCount === stepCount) {
      try {
        await this.#control(session, session.index === index ? { action: "set" } : { action: "jump", index });
        return session;
      } catch (error) {
        if (!hasStatus(error, 404)) throw error;
        this.#session = null;
      }
    }
    this.end();
    const body = { index, speed, breakpoints, plumbing };
    const { session_id } = await send<ReplayStarted>("POST", this.#startPath, body);
    const started = { path: `/api/replay/${session_id}`, index, plumbing, stepCount };
    this.#session = started;
    // The answer tells which step it began on.
    await this.#control(started, { action: "set" });
    return started;
  }

  async #control(session: Session, body: object): Promise<StateEvent> {
    const answer = await send<StateEvent>("POST", `${session.path}/control`, body);
    session.index = answer.index;
    return answer;
  }

  /** Resolves on the first event, after which no move can be missed. */
  #listen(session: Session, listener: Listener): Promise<void> {
    this.stopListening();
    const stream = new EventSource(`${session.path}/events`);
    this.#stream = stream;
    let isOpen = false;
    return new Promise((resolve, reject) => {
      stream.addEventListener("step", ({ data }) => {
        const event: StepEvent = JSON.parse(data);
        session.index = event.index;
        listener.onStep(event);
        isOpen = true;
        resolve();
      });
      stream.addEventListener("state", ({ data }) => listener.onState(JSON.parse(data)));
      stream.addEventListener("error", () => {
        // The browser's own reconnection would rush through the steps that were missed, and fails after a restart.
        stream.close();
        if (isOpen) listener.onLost();
        else reject(new ApiError(null, "The replay's stream could not be opened."));
      });
    });
  }
}
