import "./interval.css";

type Props = { value: number | null; interval: readonly number[]; reach?: number; tone?: string };

/** A difference and its interval, from −`reach` to +`reach`. A bar that crosses the middle is no evidence. */
export function IntervalBar({ value, interval, reach = 1, tone = "" }: Props) {
  const [low = -reach, high = reach] = interval;
  const along = (amount: number) => `${50 + 50 * Math.max(-1, Math.min(1, amount / (reach || 1)))}%`;
  return (
    <span className={`interval-bar ${tone}`} aria-hidden>
      <i style={{ left: along(low), right: along(-high) }} />
      {value !== null && <b style={{ left: along(value) }} />}
    </span>
  );
}
