import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import type { Run } from "../../api/types";
import { Mishaps, Status } from "../../ui/Badges";
import { Callout } from "../../ui/Callout";
import { moment, oneLine, plural, runTitle, shortId } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { runLink } from "../../ui/links";
import { Pending } from "../../ui/States";
import { useTitle } from "../../ui/useTitle";
import { expand, type Index } from "./files";
import { openingLink } from "./links";

const OPENINGS = { run: "Play the run", session: "Play the session", pair: "Open the diff", runs: null };

/** Also stands in for the dashboard's pages that a recording lacks, when it is not the page that `isWanted`. */
export function ContentsPage({ index, isWanted }: { index: Index; isWanted: boolean }) {
  useTitle(index.title);
  const runs = useQuery({
    queryKey: ["recorded runs"],
    queryFn: () => Promise.all(index.runs.map(async (run): Promise<Run> => JSON.parse(await expand(run)))),
  });
  return (
    <div className="page recording-contents">
      {!isWanted && (
        <Callout tone="warning">
          <p role="alert">This recording does not hold that page. It holds what is listed here.</p>
        </Callout>
      )}
      <div className="row">
        <div className="stack grow">
          <h1 className="page-title">{index.title}</h1>
          <p className="muted">
            {plural(index.runs.length, "run")} and {plural(index.steps.length, "step")}, exported from Agent Debugger on{" "}
            {moment(index.exported_at)}
          </p>
        </div>
        {OPENINGS[index.kind] && (
          <Link className="button primary" href={openingLink(index)}>
            <Icon name={index.kind === "pair" ? "compare" : "play"} /> {OPENINGS[index.kind]}
          </Link>
        )}
      </div>
      <section className="stack" aria-label="What it cannot show">
        <h2 className="eyebrow">What it cannot show</h2>
        <Callout tone={index.cannot_show.length > 1 ? "warning" : "info"}>
          {index.cannot_show.map(({ code, message }) => (
            <p key={code}>{message}</p>
          ))}
          <p>It has no server behind it, so it cannot search, follow any phrase back, ask a model or take notes.</p>
        </Callout>
      </section>
      <section className="stack" aria-label="Runs">
        <h2 className="eyebrow">Runs</h2>
        {!runs.data && <Pending query={runs} />}
        <ul className="panel">
          {runs.data?.map((run) => (
            <RunRow key={run.id} run={run} />
          ))}
        </ul>
      </section>
    </div>
  );
}

function RunRow({ run }: { run: Run }) {
  return (
    <li>
      <Link className="row" href={runLink(run.id)}>
        <Status status={run.status} />
        <strong className="clip">{runTitle(run)}</strong>
        <span className="muted mono">{shortId(run.id)}</span>
        <Mishaps run={run} />
        <span className="clip grow">{oneLine(run.request ?? "")}</span>
        <span className="muted">{plural(run.step_count, "step")}</span>
        {run.started_at && <span className="muted">{moment(run.started_at)}</span>}
      </Link>
    </li>
  );
}
