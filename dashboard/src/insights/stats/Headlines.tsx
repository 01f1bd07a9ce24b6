import "./headlines.css";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Params } from "../../api/client";
import { cost, count, duration, oneLine, plural } from "../../ui/format";
import { useRunsLink } from "../address";
import { type Format, mean, percent, rateRange } from "../amounts";
import type { Group } from "../queries";

export function Headlines({ total }: { total: Group }) {
  const link = useRunsLink();
  const { latency_ms: latency, cost_per_run: costs } = total;
  const unfinished = total.runs - total.successes - total.failures;
  return (
    <ul className="headlines" aria-label="All runs">
      <Tile label="Runs" value={total.runs} format={count}>
        {total.failures > 0 ? (
          <Link href={link({ passed: "false" })}>{count(total.failures)} failed</Link>
        ) : (
          "none failed"
        )}
        {unfinished > 0 && `, ${count(unfinished)} not over`}
      </Tile>
      <Tile label="Success" value={total.success_rate} format={percent} opens={{ passed: "true" }}>
        {rateRange(total.success_interval ?? [])}
        <div>95% interval</div>
      </Tile>
      <Tile label="Cost" value={total.cost_usd} format={cost} opens={{ sort: "cost_usd" }}>
        {cost(costs.mean)} a run
        {costs.runs < total.runs && <div>unknown for {count(total.runs - costs.runs)}</div>}
      </Tile>
      <Tile label="Tokens per run" value={total.tokens_per_run.mean} format={mean} opens={{ sort: "total_tokens" }}>
        {total.tokens_per_step !== null && `${mean(total.tokens_per_step)} per step`}
      </Tile>
      <Tile label="Cache hits" value={total.cache_hit_rate} format={percent} opens={{ sort: "total_tokens" }}>
        of input tokens
      </Tile>
      <Tile label="Latency p50" value={latency.p50} format={duration} opens={{ sort: "duration_ms" }}>
        p95 {duration(latency.p95)}
        <div>p99 {duration(latency.p99)}</div>
      </Tile>
      <Tile label="Tool errors" value={total.tool_error_rate} format={percent} opens={{ sort: "error_count" }}>
        {count(total.tool_errors)} of {plural(total.tool_calls, "call")}
        {total.apparent_tool_errors > 0 && `; ${count(total.apparent_tool_errors)} more read like errors`}
      </Tile>
      <Tile label="Confidence" value={total.confidence.mean} format={percent}>
        in {plural(total.confidence.runs, "run")}
      </Tile>
      {Object.entries(total.scores).map(([name, score]) => (
        <Tile key={name} label={`Score: ${oneLine(name)}`} value={score.mean} format={mean}>
          in {plural(score.runs, "run")}
        </Tile>
      ))}
    </ul>
  );
}

type TileProps = { label: string; value: number | null; format: Format; opens?: Params; children: ReactNode };

function Tile({ label, value, format, opens, children }: TileProps) {
  const link = useRunsLink();
  if (value === null) return null;
  return (
    <li>
      <Link className="row-link" href={link(opens)}>
        <div className="clip muted">{label}</div> <strong>{format(value)}</strong>
      </Link>
      <div className="muted detail">{children}</div>
    </li>
  );
}
