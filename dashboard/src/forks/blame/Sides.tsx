import { WordDiff } from "../../payload/WordDiff";
import type { Arm } from "../queries";

/** A difference in the passing run and in the failing one, in the colours of the diff page. */
export function Sides({ arm }: { arm: Arm }) {
  const side = (name: string, letter: string, text: string | null, show: "before" | "after") => (
    <div className={`change-side side-${letter}`}>
      <b>{name}</b>
      <div className="grow">
        {text ? (
          <WordDiff before={arm.passing ?? ""} after={arm.failing ?? ""} show={show} />
        ) : (
          <span className="muted">nothing</span>
        )}
      </div>
    </div>
  );
  return (
    <div className="change">
      {side("Passing", "a", arm.passing, "before")}
      {side("Failing", "b", arm.failing, "after")}
    </div>
  );
}
