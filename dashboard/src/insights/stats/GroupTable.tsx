import "./groups.css";
import { Link } from "wouter";
import type { Params } from "../../api/client";
import type { Answer } from "../../api/types";
import { nameOf } from "../../runs/filterNames";
import { SortHeader } from "../../runs/SortHeader";
import { pressInFocusedRow } from "../../ui/focusRow";
import { count, plural, UNKNOWN } from "../../ui/format";
import { IntervalBar } from "../../ui/IntervalBar";
import { Pager } from "../../ui/Pager";
import { useKeys } from "../../ui/useKeys";
import { setParams, useParams } from "../../ui/useParams";
import { useRunsLink } from "../address";
import { percent, points, rateRange, reachOf, signed, signedRange } from "../amounts";
import type { Group } from "../queries";
import { type Figure, groupName, RUNS, SUCCESS } from "./figures";

const PAGE_SIZE = 12;
const GAP: Figure = { key: "gap", label: "Gap to the rest", of: ({ gap }) => gap?.difference, format: points };
const GAP_HINT =
  "Its success rate less that of all other runs, in points. The interval allows for the number of groups";
const TONES = { higher: "green", lower: "red", "no evidence": "", "too small": "" };

/** `charted` are the keys of the groups that have a line, in the order of their colours. */
type Props = { stats: Answer<"Stats">; figures: Figure[]; charted: (string | null)[] };

export function GroupTable({ stats: { groups, group_by, group_count }, figures, charted }: Props) {
  const { sort, order, cursor } = useParams();
  const link = useRunsLink();
  const by = [SUCCESS, GAP, ...figures].find(({ key }) => key === sort) ?? RUNS;
  const first = Math.min(Number(cursor) || 0, Math.max(0, groups.length - 1));
  const shown = sorted(groups, by, order === "asc").slice(first, first + PAGE_SIZE);
  const hasGaps = groups.some(({ gap }) => gap);
  const reach = reachOf(groups.map(({ gap }) => (gap?.verdict !== "too small" && gap?.interval) || []));
  useKeys({ x: () => pressInFocusedRow("input") });

  const heading = ({ key, label, hint }: Figure) => (
    <SortHeader key={key} by={key} byDefault={RUNS.key} label={label} hint={hint} className="number" />
  );
  return (
    <>
      <div className="sheet">
        <table className="groups" aria-label="Groups">
          <thead>
            <tr>
              <th className="name">{nameOf(group_by ?? "")}</th>
              {[RUNS, { ...SUCCESS, hint: "With its 95% interval" }].map(heading)}
              {hasGaps && heading({ ...GAP, hint: GAP_HINT })}
              {figures.map(heading)}
            </tr>
          </thead>
          <tbody>
            {shown.map((group) => {
              const open = (added?: Params) => link({ ...group.filter, ...added });
              const cell = (figure: Figure) => <Cell key={figure.key} figure={figure} group={group} open={open} />;
              return (
                <tr key={JSON.stringify(group.key)}>
                  <Name group={group} href={open()} colour={charted.length > 0 ? charted.indexOf(group.key) : null} />
                  {cell(RUNS)}
                  <Success group={group} open={open} />
                  {hasGaps && <Gap group={group} reach={reach} open={open} />}
                  {figures.map(cell)}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      {groups.length > PAGE_SIZE && (
        <Pager
          noun="group"
          shown={shown.length}
          next={first + PAGE_SIZE < groups.length ? `${first + PAGE_SIZE}` : null}
        >
          {count(first + 1)} to {count(first + shown.length)} of{" "}
          {group_count > groups.length && `the ${count(groups.length)} largest of `}
          {plural(group_count, "group")}
        </Pager>
      )}
    </>
  );
}

/** Unknown comes last in either order. */
function sorted(groups: Group[], { of }: Figure, isAscending: boolean): Group[] {
  const rank = (group: Group) => (of(group) == null ? Number.MAX_VALUE : Number(of(group)) * (isAscending ? 1 : -1));
  return groups.toSorted((one, other) => rank(one) - rank(other));
}

function Name({ group: { key }, href, colour }: { group: Group; href: string; colour: number | null }) {
  const { a, b } = useParams();
  const isPicked = key === a || key === b;

  function pick() {
    const others = [a, b].filter((each) => each && each !== key);
    const [first, second] = isPicked ? others : [...others.slice(-1), key];
    setParams({ a: first, b: second });
  }

  return (
    <th scope="row" className="name">
      <div className="row">
        <input
          type="checkbox"
          aria-label={`Compare ${groupName(key)}`}
          disabled={!key}
          checked={isPicked}
          onChange={pick}
        />
        {colour !== null && <i className={`series-key series-${colour}`} />}
        <Link className={`clip ${key === null ? "muted" : ""}`} href={href} title={groupName(key)} data-row>
          {groupName(key)}
        </Link>
      </div>
    </th>
  );
}

type CellProps = { group: Group; open: (added?: Params) => string };

function Cell({ figure, group, open }: CellProps & { figure: Figure }) {
  const value = figure.of(group);
  if (value == null) return <Unknown />;
  return (
    <td className="number">
      <Link href={open(figure.opens)} tabIndex={-1}>
        {figure.format(value)}
      </Link>
    </td>
  );
}

function Unknown() {
  return (
    <td className="number muted" title="Unknown">
      {UNKNOWN}
    </td>
  );
}

function Success({ group: { success_rate, success_interval, successes, failures }, open }: CellProps) {
  if (success_rate === null) return <Unknown />;
  const [low = 0, high = 1] = success_interval ?? [];
  return (
    <td className="number">
      <div className="row measured">
        <span className="split-bar">
          {successes > 0 && (
            <Link
              className="passed"
              style={{ flex: successes }}
              href={open({ passed: "true" })}
              {...named(`${count(successes)} succeeded`)}
            />
          )}
          {failures > 0 && (
            <Link
              className="failed"
              style={{ flex: failures }}
              href={open({ passed: "false" })}
              {...named(`${count(failures)} failed`)}
            />
          )}
          <i style={{ left: `${100 * low}%`, right: `${100 - 100 * high}%` }} />
        </span>
        <Link className="estimate" href={open({ passed: "true" })} tabIndex={-1}>
          {percent(success_rate)} <small>{rateRange([low, high])}</small>
        </Link>
      </div>
    </td>
  );
}

const named = (name: string) => ({ "aria-label": name, title: name });

function Gap({ group: { gap, too_small }, reach, open }: CellProps & { reach: number }) {
  if (gap ? gap.verdict === "too small" : too_small) {
    const why = too_small ? "It has too few finished runs, or too few users" : "Too few other runs have finished";
    return (
      <td className="number">
        <span className="tag" title={why}>
          too small to judge
        </span>
      </td>
    );
  }
  if (!gap?.interval || gap.difference === null) return <Unknown />;
  const tone = TONES[gap.verdict];
  return (
    <td className="number">
      <Link
        className="row measured"
        href={open()}
        tabIndex={-1}
        title={tone ? `Its success is ${gap.verdict}` : "No evidence of a gap"}
      >
        <IntervalBar value={gap.difference} interval={gap.interval} reach={reach} tone={tone} />
        <span className={`estimate ${tone}`}>
          {signed(gap.difference, points)} pts <small>{signedRange(gap.interval, points)}</small>
        </span>
      </Link>
    </td>
  );
}
