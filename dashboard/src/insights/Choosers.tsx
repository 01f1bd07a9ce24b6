/** Controls that split the runs into groups, and pick two of them. */

import type { ComponentProps } from "react";
import { METADATA, nameOf } from "../runs/filterNames";
import { count, oneLine, plural } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { useKeys } from "../ui/useKeys";
import { setParams } from "../ui/useParams";
import { type Group, useDimensions } from "./queries";

export const UNGROUPED = "none";
const BUILT_IN = "agent version prompt_version model tool user_id session_id tag service environment day hour".split(
  " ",
);

export function Labelled({ label, ...rest }: ComponentProps<"select"> & { label: string }) {
  return (
    <label className="row chooser">
      <span className="muted">{label}</span>
      <select
        aria-label={label}
        onKeyDown={({ key, currentTarget }) => key === "Escape" && currentTarget.blur()}
        {...rest}
      />
    </label>
  );
}

export function GroupBy({ label, value, offersNone }: { label: string; value: string; offersNone?: boolean }) {
  const dimensions = useDimensions().data?.dimensions ?? [];
  const isListed = [UNGROUPED, ...BUILT_IN, ...dimensions.map(({ name }) => name)].includes(value);
  const choose = (group_by: string) =>
    setParams({ group_by, a: null, b: null, sort: null, order: null, lines: null, cursor: null });
  useKeys({ b: () => document.getElementById("group-by")?.focus() });
  return (
    <Labelled id="group-by" label={label} title="b" value={value} onChange={(event) => choose(event.target.value)}>
      {offersNone && <option value={UNGROUPED}>Nothing</option>}
      {!isListed && <option value={value}>{nameOf(value)}</option>}
      {BUILT_IN.map((name) => (
        <option key={name} value={name}>
          {nameOf(name)}
        </option>
      ))}
      {dimensions.length > 0 && (
        <optgroup label="Metadata">
          {dimensions.map(({ name, values }) => (
            <option key={name} value={name}>
              {oneLine(name.slice(METADATA.length))} ({plural(values, "value")})
            </option>
          ))}
        </optgroup>
      )}
    </Labelled>
  );
}

type PairProps = { groups: Group[]; a?: string | null; b?: string | null };

export function PairChooser({ groups, a, b }: PairProps) {
  const named = groups.filter(({ key }) => key).sort(byName);
  const swap = () => setParams({ a: b, b: a, cursor: null });
  useKeys({ w: swap });

  function side(name: "a" | "b", value: PairProps["a"], other: PairProps["a"]) {
    const choose = (key: string) => (key === other ? swap() : setParams({ a, b, [name]: key, cursor: null }));
    return (
      <Labelled label={name.toUpperCase()} value={value ?? ""} onChange={(event) => choose(event.target.value)}>
        {!named.some(({ key }) => key === value) && <option value={value ?? ""}>{value ?? "Choose…"}</option>}
        {named.map(({ key, runs }) => (
          <option key={key} value={key ?? ""}>
            {oneLine(key ?? "")} ({count(runs)} {runs === 1 ? "run" : "runs"})
          </option>
        ))}
      </Labelled>
    );
  }

  if (named.length < 2) return null;
  return (
    <>
      {side("a", a, b)}
      <IconButton icon="compare" label="Swap A and B" shortcut="w" onClick={swap} />
      {side("b", b, a)}
    </>
  );
}

const byName = (one: Group, other: Group) => (one.key ?? "").localeCompare(other.key ?? "", "en", { numeric: true });
