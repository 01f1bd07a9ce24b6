/** What a step shows of guesses about it. An error is no guess, and is shown already. */

import { use } from "react";
import { Link } from "wouter";
import type { Step } from "../api/types";
import { LongText } from "../payload/LongText";
import { Callout } from "../ui/Callout";
import { count } from "../ui/format";
import { stepLink } from "../ui/links";
import { useParams } from "../ui/useParams";
import { KINDS, ShownSuspects } from "./useSuspects";

const MOST_RELATED = 8;
const APPARENT = "Its result reads like an error, though none was recorded.";

function useSuspicions(step: Step) {
  const ranked = use(ShownSuspects)?.map((suspect, place) => ({ ...suspect, rank: place + 1 })) ?? [];
  return ranked.filter(({ step_id, kind }) => step_id === step.id && kind !== "error");
}

export function SuspectMark({ step }: { step: Step }) {
  const [first] = useSuspicions(step);
  return (
    <>
      {first && (
        <span className="tag amber" title={`A heuristic: ${first.reason}`}>
          suspect {first.rank}
        </span>
      )}
      {step.apparent_error && (
        <span className="tag amber" title={`A guess: ${APPARENT}`}>
          error?
        </span>
      )}
    </>
  );
}

export function Suspicions({ step }: { step: Step }) {
  const suspicions = useSuspicions(step);
  if (suspicions.length === 0 && !step.apparent_error) return null;
  return (
    <Callout tone="warning">
      {suspicions.map(({ rank, kind, reason, related_step_ids }) => (
        <p key={rank}>
          <strong>
            Suspect {rank}, by a heuristic: {KINDS[kind].toLowerCase()}.
          </strong>{" "}
          {reason} <Evidence stepIds={related_step_ids} />
        </p>
      ))}
      {step.apparent_error && (
        <div>
          <strong>An error, at a guess.</strong> {APPARENT} <LongText text={step.apparent_error} limit={300} />
        </div>
      )}
    </Callout>
  );
}

function Evidence({ stepIds }: { stepIds: string[] }) {
  const params = useParams();
  if (stepIds.length === 0) return null;
  return (
    <span className="evidence">
      {stepIds.length > 1 && "Related steps:"}
      {stepIds.slice(0, MOST_RELATED).map((id, place) => (
        <Link key={id} href={stepLink(id, { ...params, step: id })}>
          {stepIds.length > 1 ? place + 1 : "The related step"}
        </Link>
      ))}
      {stepIds.length > MOST_RELATED && `of ${count(stepIds.length)}`}
    </span>
  );
}
