/** The rules that a run breaks, and what is unusual about it. */

import { Link } from "wouter";
import { useSteps } from "../api/queries";
import type { Answer, Run } from "../api/types";
import { count, oneLine } from "../ui/format";
import { runLink, runsLink } from "../ui/links";
import { Paged } from "../ui/Paged";

type Flag = Answer<"Flag">;

const HEURISTIC = "A heuristic, against this agent's other runs";

const told = (flags: Flag[]) => flags.map(({ rule, message }) => (rule ? `${rule}: ${message}` : message)).join("\n");

/** In a list. Each tag opens the run, which tells the rest. */
export function FlagTags({ run }: { run: Run }) {
  const breaches = run.flags?.filter(({ kind }) => kind === "breach") ?? [];
  const oddities = run.flags?.filter(({ kind }) => kind === "unusual") ?? [];
  const rules = new Set(breaches.map(({ rule }) => rule)).size;
  return (
    <>
      {rules > 0 && (
        <Link className="tag red" href={runLink(run.id)} tabIndex={-1} title={told(breaches)}>
          breaks {rules === 1 ? "a rule" : `${count(rules)} rules`}
        </Link>
      )}
      {oddities.length > 0 && (
        <Link className="tag amber" href={runLink(run.id)} tabIndex={-1} title={`${HEURISTIC}:\n${told(oddities)}`}>
          unusual?
        </Link>
      )}
    </>
  );
}

export function RunFlags({ run }: { run: Run }) {
  if (!run.flags?.length) return null;
  return (
    <section className="run-flags" aria-label="Flags">
      <Paged items={run.flags} size={2}>
        {(flag) => <FlagLine run={run} flag={flag} />}
      </Paged>
    </section>
  );
}

function FlagLine({ run, flag: { rule, message, tool } }: { run: Run; flag: Flag }) {
  const call = useSteps(run).data?.find((step) => step.name === tool && step.type.startsWith("tool"));
  const alike = rule ? { rule } : { flagged: "unusual", agent: run.agent };
  return (
    <p className="row">
      <span className={`tag ${rule ? "red" : "amber"}`} title={rule ? undefined : HEURISTIC}>
        {rule ? "breaks a rule" : "unusual, by a heuristic"}
      </span>
      <span className="clip" title={message}>
        {rule && <strong>{oneLine(rule)}: </strong>}
        {oneLine(message)}
      </span>
      {call && (
        <Link className="more" href={runLink(run.id, call.id)}>
          Go to the call
        </Link>
      )}
      <Link className="more" href={runsLink(alike)}>
        All such runs
      </Link>
    </p>
  );
}
