import { Link } from "wouter";
import { useSteps } from "../api/queries";
import type { Run } from "../api/types";
import { count, oneLine, runTitle, shortId } from "../ui/format";
import { runLink } from "../ui/links";

/** Which run is forked, and where. */
export function Parentage({ run, stepId }: { run: Run; stepId?: string }) {
  const step = useSteps(run).data?.find(({ id }) => id === stepId);
  return (
    <p className="muted clip grow">
      of{" "}
      <Link href={runLink(run.id)}>
        {runTitle(run)} {shortId(run.id)}
      </Link>
      {step && (
        <>
          , from{" "}
          <Link href={runLink(run.id, step.id)}>
            step {count(step.index)}, {oneLine(step.name)}
          </Link>
        </>
      )}
    </p>
  );
}
