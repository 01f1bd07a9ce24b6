import { Link } from "wouter";
import type { Params } from "../../api/client";
import type { Answer } from "../../api/types";
import { count, oneLine, UNKNOWN } from "../../ui/format";
import { IntervalBar } from "../../ui/IntervalBar";
import { useRunsLink } from "../address";
import { formatOf, percent, points, rateRange, reachOf, signed, signedRange } from "../amounts";
import type { Group } from "../queries";
import { groupName } from "./figures";

/** `better` is left out where it is not known which way is, as for a score. */
type Meaning = { label: string; better?: "higher" | "lower"; isRate?: boolean; opens?: Params };

const MEANINGS: Record<string, Meaning> = {
  success_rate: { label: "Success", better: "higher", isRate: true, opens: { passed: "true" } },
  cost_per_run: { label: "Cost per run", better: "lower", opens: { sort: "cost_usd" } },
  tokens_per_run: { label: "Tokens per run", better: "lower", opens: { sort: "total_tokens" } },
  steps_per_run: { label: "Steps per run", opens: { sort: "step_count" } },
  duration_ms: { label: "Mean latency", better: "lower", opens: { sort: "duration_ms" } },
  confidence: { label: "Confidence", isRate: true },
};
const VERDICTS = {
  higher: "B is higher",
  lower: "B is lower",
  "no evidence": "no evidence",
  "too small": "too small to judge",
};

type Comparison = Answer<"GroupComparison">;

export function Differences({ a, b, differences }: Comparison) {
  const link = useRunsLink();
  return (
    <div className="sheet">
      <table className="differences" aria-label="Differences">
        <thead>
          <tr>
            <th>Figure</th>
            {[a, b].map(({ key }, side) => (
              <th key={key} className="number side-name clip" title={groupName(key)}>
                <span className="tag">{"AB"[side]}</span> {groupName(key)}
              </th>
            ))}
            <th className="number less">B less A</th>
            <th className="bar">95% interval</th>
            <th>Verdict</th>
          </tr>
        </thead>
        <tbody>
          <tr>
            <th scope="row">Runs</th>
            {[a, b].map(({ key, filter, runs }) => (
              <td key={key} className="number">
                <Link href={link(filter)}>{count(runs)}</Link>
              </td>
            ))}
            <td colSpan={3} />
          </tr>
          {differences.map((each) => (
            <Row key={each.figure} row={each} groups={[a, b]} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Row({ row, groups }: { row: Comparison["differences"][number]; groups: Group[] }) {
  const link = useRunsLink();
  const { figure, difference, interval, verdict } = row;
  const { label, better, isRate, opens } = MEANINGS[figure] ?? { label: oneLine(figure.replace("score.", "Score: ")) };
  const [format, formatChange] = isRate ? [percent, points] : [formatOf(figure), formatOf(figure)];
  const isClear = verdict === "higher" || verdict === "lower";
  const tone = !isClear ? "" : !better ? "blue" : verdict === better ? "green" : "red";
  return (
    <tr>
      <th scope="row" className="clip">
        {label}
      </th>
      {groups.map(({ key, filter, success_interval }, side) => {
        const value = side === 0 ? row.a : row.b;
        if (value === null) {
          return (
            <td key={key} className="number muted" title="Unknown">
              {UNKNOWN}
            </td>
          );
        }
        return (
          <td key={key} className="number">
            <Link className="estimate" href={link({ ...filter, ...opens })} data-row={side === 0 || undefined}>
              {format(value)} {figure === "success_rate" && <small>{rateRange(success_interval ?? [])}</small>}
            </Link>
          </td>
        );
      })}
      <td className={`number estimate ${tone}`}>
        {difference === null ? UNKNOWN : signed(difference, formatChange) + (isRate ? " pts" : "")}{" "}
        {interval && <small>{signedRange(interval, formatChange)}</small>}
      </td>
      <td>
        {interval && <IntervalBar value={difference} interval={interval} reach={reachOf([interval])} tone={tone} />}
      </td>
      <td>
        <span className={`tag ${tone}`}>{VERDICTS[verdict]}</span>
      </td>
    </tr>
  );
}
