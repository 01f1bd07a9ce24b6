import "./suspects.css";
import { useEffect, useRef, useState } from "react";
import type { Run, Step } from "../api/types";
import { count, hadTrouble, oneLine } from "../ui/format";
import { Icon } from "../ui/Icon";
import { useKeys } from "../ui/useKeys";
import { setParams, useParams } from "../ui/useParams";
import { KINDS, useSuspects } from "./useSuspects";

type Props = { run: Run; selected: Step; onSelect: (stepId: string) => void };

/** It stands below the steps, so that they do not move when it arrives. */
export function SuspectList({ run, selected, onSelect }: Props) {
  const { data, error } = useSuspects(run, { asks: true });
  const suspects = data?.suspects ?? [];
  const [opensAtFirst] = useState(hadTrouble(run));
  const asked = useParams().suspects;
  const isOpen = asked ? asked === "open" : opensAtFirst && suspects.some(({ kind }) => kind !== "error");
  const toggle = () => setParams({ suspects: isOpen ? "closed" : "open" });

  const stepIds = [...new Set(suspects.map(({ step_id }) => step_id))];
  const nextId = stepIds[stepIds.indexOf(selected.id) + 1] ?? stepIds[0];
  useKeys({ x: () => nextId && onSelect(nextId), X: toggle });

  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    if (selected.id) list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [selected.id]);

  if (error && !data) return <p className="suspects none muted clip">No suspects were looked for. {error.message}</p>;
  if (!data || (suspects.length === 0 && !hadTrouble(run))) return null;
  return (
    <section className="suspects" aria-label="Suspects">
      <button type="button" className="card-toggle" aria-expanded={isOpen} title="Shift X" onClick={toggle}>
        <Icon name="chevron" />
        <strong>{suspects.length > 0 ? `Suspects (${count(suspects.length)})` : "No suspects"}</strong>
        <span className="tag">heuristics</span>
        <span className="clip muted">{!isOpen && oneLine(suspects[0]?.reason ?? data.warnings[0]?.message ?? "")}</span>
        {suspects.length > 0 && (
          <span className="muted next-key">
            next: <kbd>x</kbd>
          </span>
        )}
      </button>
      {isOpen && (
        <ol ref={list}>
          {suspects.map(({ kind, step_id, reason }, place) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a suspect is known by its rank
            <li key={place}>
              <button
                type="button"
                className="row"
                aria-current={step_id === selected.id}
                title={reason}
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => onSelect(step_id)}
              >
                <span className="rank muted">{place + 1}</span>
                <span className="kind">{KINDS[kind]}</span>
                <span className="clip muted">{oneLine(reason)}</span>
              </button>
            </li>
          ))}
          {data.warnings.map(({ message }) => (
            <li key={message} className="muted caveat">
              {message}
            </li>
          ))}
          {suspects.length === 0 && (
            <li className="muted caveat">No heuristic found anything. A diff may show more.</li>
          )}
        </ol>
      )}
    </section>
  );
}
