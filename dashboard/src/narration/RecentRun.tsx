import { Link } from "wouter";
import { withParams } from "../api/client";
import { StepIcon } from "../ui/Badges";
import { oneLine, shortId, UNKNOWN } from "../ui/format";
import { runLink } from "../ui/links";
import { Paged } from "../ui/Paged";
import type { Beat, RecentNarration } from "./queries";
import { Sentence } from "./Sentence";

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });

export function RecentRun({ run, beats }: { run: RecentNarration["runs"][number]; beats: Beat[] }) {
  return (
    <section className="card">
      <header className="row">
        <h2 className="clip">
          <Link href={withParams(runLink(run.id), { perspective: "narration" })}>{run.agent ?? shortId(run.id)}</Link>
        </h2>
        <span className="clip grow muted">{oneLine(run.request ?? "")}</span>
        <span className="mono muted">{shortId(run.id)}</span>
      </header>
      <Paged items={beats}>
        {(beat) => (
          <Link className="beat" href={runLink(run.id, beat.step_id)} data-row>
            <time className="place muted">{beat.at ? clock.format(new Date(beat.at)) : UNKNOWN}</time>
            <StepIcon type={beat.type} failed={beat.status === "error"} />
            <Sentence beat={beat} />
          </Link>
        )}
      </Paged>
    </section>
  );
}
