import { Link } from "wouter";
import { useSteps } from "../api/queries";
import type { Answer, Run } from "../api/types";
import { Ago } from "../ui/Ago";
import { Dialog } from "../ui/Dialog";
import { count, oneLine, plural } from "../ui/format";
import { forkLink, runsLink } from "../ui/links";
import { ForkStatus, VerdictTag } from "./Standing";

type Props = { run: Run; page: Answer<"ForkPage">; onClose: () => void };

export default function ForkList({ run, page, onClose }: Props) {
  const steps = useSteps(run).data;
  return (
    <Dialog title="Forks of this run" wide onClose={onClose}>
      {page.forks.length === 0 && <p className="muted">None yet. Select a model call and choose Fork.</p>}
      <ul className="candidates">
        {page.forks.map((fork) => {
          const step = steps?.find(({ id }) => id === fork.step_id);
          return (
            <li key={fork.id}>
              <Link className="row" href={forkLink(fork.id)}>
                <span className="state-lines">
                  <ForkStatus status={fork.status} />
                </span>
                <div className="grow">
                  <div className="clip">
                    <strong>{oneLine(fork.blame ? "Blame" : (fork.arms[0]?.label ?? ""))}</strong>
                  </div>
                  <div className="clip muted">
                    {plural(fork.samples.length, "sample")}
                    {step && ` from step ${count(step.index)}, ${oneLine(step.name)}`}
                  </div>
                </div>
                {fork.effect && <VerdictTag verdict={fork.effect.verdict} />}
                <span className="muted">
                  <Ago time={fork.created_at} />
                </span>
              </Link>
            </li>
          );
        })}
      </ul>
      {page.forks.length > 0 && <Link href={runsLink({ forked_from: run.id })}>The samples of all its forks</Link>}
    </Dialog>
  );
}
