import type { ComponentProps } from "react";
import { Link } from "wouter";
import { asText, isContainer } from "../api/json";
import type { Run } from "../api/types";
import { IS_RECORDING } from "../share/recording";
import { oneLine, runTitle, shortId } from "../ui/format";
import { forkLink, runLink, runsLink, sessionLink } from "../ui/links";
import { METADATA } from "./filterNames";

const MOST_LABELS = 3;
const LONGEST_VALUE = 120;
const NAMES_THE_TASK = /task|instance|case|problem|trial|attempt/i;

/** What tells a run from its like: short metadata, each a link to the runs that share it, then its session, tags and its name. */
export function RunLabels({ run }: { run: Run }) {
  const labels = Object.entries(run.metadata)
    .filter(([, value]) => value !== null && value !== "" && !isContainer(value))
    .map(([key, value]) => ({ key, value: asText(value), isTask: NAMES_THE_TASK.test(key) }))
    .filter(({ value }) => value.length <= LONGEST_VALUE)
    .sort((one, other) => Number(other.isTask) - Number(one.isTask))
    .slice(0, MOST_LABELS);
  const repeatsTitle = [runTitle(run), `invoke_agent ${run.agent}`].includes(run.name ?? "");
  return (
    <div className="labels clip">
      {run.forked_from && (
        <Label href={run.fork_id ? forkLink(run.fork_id) : runLink(run.forked_from)} title="A sample of a fork">
          fork of <b>{shortId(run.forked_from)}</b>
        </Label>
      )}
      {labels.map(({ key, value }) => (
        <Label key={key} href={runsLink({ [METADATA + key]: value })} title={`${key}: ${value}`}>
          {value.length < 16 && `${oneLine(key)} `}
          <b>{value}</b>
        </Label>
      ))}
      {run.session_id && !IS_RECORDING && (
        <Label href={sessionLink(run.session_id)} title={`Session ${oneLine(run.session_id)}`}>
          session
        </Label>
      )}
      {run.tags.slice(0, MOST_LABELS).map((tag) => (
        <Label key={tag} href={runsLink({ tag })}>
          #{oneLine(tag)}
        </Label>
      ))}
      {run.name && !repeatsTitle && oneLine(run.name)}
    </div>
  );
}

function Label({ href, ...rest }: Pick<ComponentProps<"a">, "title" | "children"> & { href: string }) {
  return IS_RECORDING ? <span {...rest} /> : <Link href={href} tabIndex={-1} {...rest} />;
}
