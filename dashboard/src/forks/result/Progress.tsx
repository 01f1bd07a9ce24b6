import { Callout } from "../../ui/Callout";
import { Figures } from "../../ui/Figures";
import { cost, count, moment } from "../../ui/format";
import type { Fork } from "../queries";

export function Progress({ fork }: { fork: Fork }) {
  const { progress, estimate, status, created_at } = fork;
  const cancelled = fork.samples.filter((sample) => sample.status === "cancelled").length;
  const { samples, finished, model_calls, spent_usd, spent_is_estimated, retry_at } = progress;
  const spent = `${spent_is_estimated ? "about " : ""}${cost(spent_usd ?? 0)} of at most ${cost(estimate.max_cost_usd)}`;
  return (
    <section className="stack" aria-label="Progress">
      <Figures
        figures={{
          Started: moment(created_at),
          "Samples ended": `${count(finished - cancelled)} of ${count(samples)}`,
          "Called off": cancelled > 0 ? count(cancelled) : undefined,
          "Live model calls": count(model_calls),
          Spent: spent_usd === null && estimate.cost_usd === null ? "unknown: the model has no price" : spent,
          Estimated: estimate.cost_usd === null ? undefined : cost(estimate.cost_usd),
        }}
      />
      {status === "running" && <progress aria-label="Samples ended" max={samples} value={finished} />}
      {retry_at && (
        <Callout tone="info">The model's provider asked for a pause. The fork goes on at {moment(retry_at)}.</Callout>
      )}
    </section>
  );
}
