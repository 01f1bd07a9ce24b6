import { Link } from "wouter";
import type { Params } from "../../api/client";
import type { Answer } from "../../api/types";
import { count, oneLine, plural, shortId } from "../../ui/format";
import { IntervalBar } from "../../ui/IntervalBar";
import { runLink } from "../../ui/links";
import { useRunsLink } from "../address";
import { formatOf, percent, points, pValue, reachOf, signed, signedRange } from "../amounts";

type Pattern = Answer<"Pattern">;

const MOST_EXAMPLES = 4;

export function PatternRow({ pattern }: { pattern: Pattern }) {
  const { kind, agent, filter, effect, effect_interval: interval, similar } = pattern;
  const link = useRunsLink();
  const isRate = pattern.measure === "outcome";
  const format = isRate ? points : formatOf(pattern.measure);
  const tone = toneOf(pattern);
  return (
    <li className={`pattern ${tone}`}>
      <div className="stack claim">
        <h3>
          <Link href={link(filter)} title="List its runs" data-row>
            {claimOf(pattern)}
          </Link>
        </h3>
        <div className="row wrap muted note">
          <span className={`tag ${tone}`}>{kind}</span>
          {agent && <span className="clip">{oneLine(agent)}</span>}
          <span title={`Before the adjustment, p = ${pattern.p_value.toPrecision(2)}`}>
            adjusted {pValue(pattern.adjusted_p_value)}
          </span>
          {pattern.tasks !== null && <span>{plural(pattern.tasks, "task")}</span>}
        </div>
        <div className="row wrap muted note">
          Examples
          {pattern.example_run_ids.slice(0, MOST_EXAMPLES).map((id) => (
            <Link key={id} className="mono" href={runLink(id)}>
              {shortId(id)}
            </Link>
          ))}
        </div>
        {similar.length > 0 && (
          <details className="muted note">
            <summary>It accounts for {plural(similar.length, "weaker pattern")}</summary>
            {similar.map((each) => (
              <p key={each}>{each}</p>
            ))}
          </details>
        )}
      </div>
      <div className="sides">
        <Side label="These runs" pattern={pattern} side={pattern.with_it} filter={filter} />
        <Side
          label="The others"
          pattern={pattern}
          side={pattern.without_it}
          filter={{ ...filter, trait: filter.without_trait, without_trait: filter.trait }}
        />
        <div>
          <span className="muted">Effect</span>
          <IntervalBar value={effect} interval={interval} reach={isRate ? 1 : reachOf([interval])} tone={tone} />
          <strong>{signed(effect, format) + (isRate ? " pts" : "")}</strong>
          <span className="muted" title="95% interval">
            {signedRange(interval, format)}
          </span>
        </div>
      </div>
    </li>
  );
}

/** Its description ends with the figures, which stand beside it here. */
function claimOf({ description }: Pattern): string {
  const end = description.lastIndexOf(": ");
  return end < 0 ? description : description.slice(0, end);
}

/** Whether more of a score is better is not known. */
function toneOf({ kind, effect }: Pattern): string {
  if (kind === "efficiency") return effect > 0 ? "amber" : "green";
  return { failure: "red", success: "green", satisfaction: "blue" }[kind];
}

type SideProps = { label: string; pattern: Pattern; side: Pattern["with_it"]; filter: Params };

function Side({ label, pattern: { kind, measure, with_it, without_it }, side, filter }: SideProps) {
  const link = useRunsLink();
  const isRate = measure === "outcome";
  const whole = isRate ? 1 : Math.max(Math.abs(with_it.value), Math.abs(without_it.value));
  const opens = isRate ? { passed: String(kind === "success") } : { sort: kind === "efficiency" ? measure : null };
  const counted = isRate ? `${count(side.hits)} of ${count(side.runs)}` : `mean of ${count(side.runs)}`;
  return (
    <Link href={link({ ...filter, ...opens })}>
      <span className="muted">{label}</span>
      <span className="side-bar">
        <i style={{ width: `${(100 * Math.abs(side.value)) / whole}%` }} />
      </span>
      <strong>{(isRate ? percent : formatOf(measure))(side.value)}</strong>
      <span className="muted">{counted}</span>
    </Link>
  );
}
