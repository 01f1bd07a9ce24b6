import "./player.css";
import { type MouseEvent, type ReactNode, useState } from "react";
import type { Step } from "../api/types";
import { count } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { useKeys } from "../ui/useKeys";
import { JumpDialog } from "./JumpDialog";
import { SPEEDS } from "./pace";
import type { Player, PlayerState } from "./usePlayer";

const STATES: Record<PlayerState, string> = {
  paused: "Paused",
  playing: "Playing",
  reconnecting: "Reconnecting",
  stopped: "At a breakpoint",
  ended: "Ended",
};

type Props = {
  player: Omit<Player, "release">;
  steps: Step[];
  position: number;
  onGoTo: (position: number) => void;
  /** What is read out of the step, after its place. */
  about: string;
  /** The slider's name, and what is drawn under and over it. */
  slider: { label: string; under: ReactNode; over?: ReactNode };
  children: ReactNode;
};

/** The bar and keys of every player, whether it plays a run, a session or a pair. */
export function Controls({ player, steps, position, onGoTo, about, slider, children }: Props) {
  const [jumping, setJumping] = useState(false);
  const { state, isPlaying } = player;
  const place = `${count(position + 1)} of ${count(steps.length)}`;
  const description = `Step ${place}${about}`;

  const [back, forward] = [() => player.step("prev"), () => player.step("next")];
  const shiftSpeed = (by: number) => player.setSpeed(SPEEDS[SPEEDS.indexOf(player.speed) + by] ?? player.speed);
  const tenth = Math.ceil(steps.length / 10);
  useKeys({
    " ": player.toggle,
    ArrowLeft: back,
    ArrowRight: forward,
    "-": () => shiftSpeed(-1),
    "+": () => shiftSpeed(1),
    "=": () => shiftSpeed(1),
    ",": () => onGoTo(Math.max(0, position - tenth)),
    ".": () => onGoTo(Math.min(steps.length - 1, position + tenth)),
    J: () => setJumping(true),
  });

  return (
    <section className="player" aria-label="Player">
      {player.error && (
        <p className="player-error danger" role="alert">
          {player.error.message}
        </p>
      )}
      <div className="transport">
        <IconButton icon="prev" label="Previous step" shortcut="←" onClick={back} onMouseDown={leaveFocus} />
        <IconButton
          icon={isPlaying ? "pause" : "play"}
          label={isPlaying ? "Pause" : "Play"}
          shortcut="Space"
          className="primary"
          onClick={player.toggle}
        />
        <IconButton icon="next" label="Next step" shortcut="→" onClick={forward} onMouseDown={leaveFocus} />
      </div>
      <div className="position">
        <button type="button" title="Jump to a step (Shift J)" onClick={() => setJumping(true)}>
          <strong>{place}</strong>
        </button>
        <span className={state === "stopped" || state === "reconnecting" ? "danger" : "muted"}>{STATES[state]}</span>
      </div>
      <div className="scrubber">
        {slider.under}
        <input
          type="range"
          aria-label={slider.label}
          aria-valuetext={description}
          // Half a step's room on each side puts the thumb on the middle of its cell.
          style={{ marginInline: `calc(${50 / steps.length}% - var(--thumb) / 2)` }}
          min={0}
          max={steps.length - 1}
          value={position}
          onChange={(event) => onGoTo(event.target.valueAsNumber)}
        />
        {slider.over}
      </div>
      <select
        aria-label="Speed"
        title="Speed (- and +)"
        value={player.speed}
        onChange={(event) => player.setSpeed(Number(event.target.value))}
      >
        {SPEEDS.map((speed) => (
          <option key={speed} value={speed}>
            {speed}×
          </option>
        ))}
      </select>
      {children}
      <p className="unseen" aria-live="polite">
        {description}. {STATES[state]}.
      </p>
      {jumping && (
        <JumpDialog steps={steps} onJump={(step) => onGoTo(steps.indexOf(step))} onClose={() => setJumping(false)} />
      )}
    </section>
  );
}

/** A clicked button would take the focus, and with it the space bar, which should still play. */
export function leaveFocus(event: MouseEvent): void {
  event.preventDefault();
}
