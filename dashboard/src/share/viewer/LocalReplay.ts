/** A replay session in the page. It follows debug/replay/session.py, whose events it sends. */

import type { Breakpoint, StateEvent, Step } from "../../api/types";
import { shownMs } from "../../player/pace";
import type { StepFile } from "./answers";
import { expand, readFile } from "./files";

export type Control = {
  action?: string;
  index?: number;
  speed?: number;
  breakpoints?: Breakpoint[];
  plumbing?: boolean;
};

export class LocalReplay {
  /** Each gets the events `step` and `state`. */
  readonly watchers = new Set<EventTarget>();
  readonly #steps: Step[];
  #position: number;
  #state: StateEvent["state"] = "paused";
  #speed: number;
  #breakpoints: Breakpoint[];
  // Counts the starts and stops of play, so that one that was under way can tell that it is over.
  #turn = 0;

  constructor(steps: Step[], { index = 0, speed = 1, breakpoints = [], plumbing }: Control) {
    const playable = steps.filter((step) => plumbing || !step.plumbing);
    this.#steps = playable.length ? playable : steps;
    this.#position = this.#positionOf(index);
    this.#speed = speed;
    this.#breakpoints = breakpoints;
  }

  control({ action, index = 0, speed = this.#speed, breakpoints = this.#breakpoints }: Control): StateEvent {
    const isNewSpeed = speed !== this.#speed;
    this.#speed = speed;
    this.#breakpoints = breakpoints;
    if (action === "play" && this.#state === "ended") this.#move(0);
    if (action === "play") this.#setState("playing");
    if (action === "pause" && this.#state === "playing") this.#setState("paused");
    if (action === "next" || action === "prev") {
      const hasMoved = this.#move(this.#position + (action === "next" ? 1 : -1));
      this.#setState(action === "next" && !hasMoved ? "ended" : "paused");
    }
    if (action === "jump") this.#move(this.#positionOf(index));
    if (action === "jump" && this.#state === "ended") this.#setState("paused");
    if (isNewSpeed && this.#state === "playing") this.#play(++this.#turn);
    return this.#standing();
  }

  /** Starts with the current step. */
  watch(watcher: EventTarget): void {
    this.watchers.add(watcher);
    this.#move(this.#position);
  }

  async #play(turn: number): Promise<void> {
    while (turn === this.#turn) {
      const waitMs = shownMs(this.#steps[this.#position]?.duration_ms ?? 0, this.#speed);
      await new Promise((resolve) => setTimeout(resolve, waitMs));
      const origin = this.#position;
      const next = this.#steps[origin + 1];
      // A text that cannot be read stops the play, where the step's pane says why.
      const stops = next && (await stopsAt(next, this.#breakpoints).catch(() => true));
      if (turn !== this.#turn || origin !== this.#position) continue;
      if (!this.#move(origin + 1)) this.#setState("ended");
      else if (stops) this.#setState("paused");
    }
  }

  /** Of the step with that index or, if it is skipped, of the next that is not. */
  #positionOf(index: number): number {
    const position = this.#steps.findIndex((step) => step.index >= index);
    return position < 0 ? this.#steps.length - 1 : position;
  }

  #standing(): StateEvent {
    return { state: this.#state, index: this.#steps[this.#position]?.index ?? 0 };
  }

  #move(position: number): boolean {
    const step = this.#steps[position];
    if (!step) return false;
    this.#position = position;
    this.#publish("step", { index: step.index, step });
    return true;
  }

  #setState(state: StateEvent["state"]): void {
    if (state === this.#state) return;
    this.#state = state;
    this.#turn += 1;
    this.#publish("state", this.#standing());
    if (state === "playing") this.#play(this.#turn);
  }

  #publish(name: string, event: object): void {
    for (const watcher of this.watchers) watcher.dispatchEvent(new MessageEvent(name, { data: JSON.stringify(event) }));
  }
}

async function stopsAt(step: Step, breakpoints: Breakpoint[]): Promise<boolean> {
  const met = breakpoints.filter(
    (each) =>
      (["index", "type", "name"] as const).every((field) => each[field] == null || each[field] === step[field]) &&
      (!each.error || step.status === "error"),
  );
  if (met.length === 0 || met.some(({ text }) => !text)) return met.length > 0;
  const { texts = "[]" } = await readFile<StepFile>(`steps/${step.id}`);
  const said = (JSON.parse(await expand(texts)) as string[]).map(folded);
  return met.some(({ text }) => said.some((each) => each.includes(folded(text ?? ""))));
}

function folded(text: string): string {
  return text.toLowerCase().toUpperCase();
}
