import { Link } from "wouter";
import type { FullStep } from "../api/types";
import { shortId } from "../ui/format";
import { Icon } from "../ui/Icon";
import { runLink } from "../ui/links";
import { Paged } from "../ui/Paged";
import { StepLink } from "./StepLink";

/** The ways from a step into other runs. */
export function Related({ step }: { step: FullStep }) {
  const links = [...new Set(step.span?.links)];
  if (!step.linked_run_id && links.length === 0) return null;
  return (
    <div className="row wrap">
      {step.linked_run_id && (
        <Link className="button" href={runLink(step.linked_run_id)} title="Open this sub-agent's run (l)">
          <Icon name="sub_agent" /> Open this sub-agent's run
        </Link>
      )}
      <Paged items={links} size={10}>
        {(id) => (
          <StepLink className="button" to={id}>
            Linked step {id.startsWith(step.run_id) ? "in this run" : `in run ${shortId(id)}`}
          </StepLink>
        )}
      </Paged>
    </div>
  );
}
