import "../player/player.css";
import { type MouseEvent, memo, useMemo, useState } from "react";
import type { DiffRow } from "../api/types";
import { kindOf } from "../diff/lines";
import { JumpDialog } from "../player/JumpDialog";
import { count, oneLine } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { useKeys } from "../ui/useKeys";
import { relationOf } from "./PairedSteps";
import type { PairPlayer } from "./usePairPlayer";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 5, 10, 25, 100];
const MOST_CELLS = 120;

/** The player's bar, for two runs at once. */
export function PairBar({ player, rows, row }: { player: PairPlayer; rows: DiffRow[]; row: DiffRow }) {
  const [jumping, setJumping] = useState(false);
  const steps = useMemo(() => rows.flatMap(({ a, b }) => b ?? a ?? []), [rows]);
  const { position, goTo, state } = player;
  const place = `${count(position + 1)} of ${count(rows.length)}`;
  const [inA, inB] = [row.a, row.b].map((step) => (step ? oneLine(step.name) : "nothing"));
  const description = `Step ${place}, ${relationOf(row)}: ${inA} in A, ${inB} in B`;

  const differing = useMemo(() => rows.flatMap((each, at) => (each.op === "same" ? [] : at)), [rows]);
  const nextDifference = () => goTo(differing.find((at) => at > position) ?? differing[0] ?? position);
  const shiftSpeed = (by: number) => player.setSpeed(SPEEDS[SPEEDS.indexOf(player.speed) + by] ?? player.speed);
  const tenth = Math.ceil(rows.length / 10);
  const [back, forward] = [() => goTo(position - 1), () => goTo(position + 1)];
  useKeys({
    " ": player.toggle,
    ArrowLeft: back,
    ArrowRight: forward,
    k: back,
    j: forward,
    Home: () => goTo(0),
    End: () => goTo(rows.length - 1),
    "-": () => shiftSpeed(-1),
    "+": () => shiftSpeed(1),
    "=": () => shiftSpeed(1),
    ",": () => goTo(position - tenth),
    ".": () => goTo(position + tenth),
    J: () => setJumping(true),
    e: nextDifference,
  });

  return (
    <section className="player" aria-label="Player">
      <div className="transport">
        <IconButton icon="prev" label="Previous step" shortcut="←" onClick={back} onMouseDown={leaveFocus} />
        <IconButton
          icon={state === "Playing" ? "pause" : "play"}
          label={state === "Playing" ? "Pause" : "Play"}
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
        <span className="muted">{state}</span>
      </div>
      <div className="scrubber">
        <Cells rows={rows} />
        <input
          type="range"
          aria-label="Position in the two runs"
          aria-valuetext={description}
          style={{ marginInline: `calc(${50 / rows.length}% - var(--thumb) / 2)` }}
          min={0}
          max={rows.length - 1}
          value={position}
          onChange={(event) => goTo(event.target.valueAsNumber)}
        />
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
      <button
        type="button"
        className="button"
        title="Go to the next step that differs (e)"
        disabled={differing.length === 0}
        onClick={nextDifference}
        onMouseDown={leaveFocus}
      >
        Next difference
      </button>
      <p className="unseen" aria-live="polite">
        {description}. {state}.
      </p>
      {jumping && (
        <JumpDialog steps={steps} onJump={(step) => goTo(steps.indexOf(step))} onClose={() => setJumping(false)} />
      )}
    </section>
  );
}

/** A cell for each row, or for each stretch of a long diff, coloured where the runs differ. */
const Cells = memo(function Cells({ rows }: { rows: DiffRow[] }) {
  const size = Math.ceil(rows.length / MOST_CELLS);
  const cells = [];
  for (let start = 0; start < rows.length; start += size) {
    const kinds = rows.slice(start, start + size).map(kindOf);
    const kind = kinds.includes("cause") ? "error" : kinds.includes("echo") ? "echo" : "event";
    cells.push(<i key={start} className={`of-${kind}`} style={{ flexGrow: kinds.length }} />);
  }
  return <div className="cells">{cells}</div>;
});

/** A clicked button would take the focus, and with it the space bar, which should still play. */
function leaveFocus(event: MouseEvent): void {
  event.preventDefault();
}
