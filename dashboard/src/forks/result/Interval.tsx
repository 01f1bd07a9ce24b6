import { count } from "../../ui/format";
import { IntervalBar } from "../../ui/IntervalBar";
import type { Effect } from "../queries";
import { VERDICT_TONES } from "../Standing";

const signed = new Intl.NumberFormat("en", { signDisplay: "exceptZero", maximumFractionDigits: 0 });
const level = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 2 });

const points = (share: number) => signed.format(100 * share).replace("-", "−");

export const passes = ({ passed, judged, unjudged }: Effect["edited"]) =>
  `${count(passed)} of ${count(judged)}${unjudged ? `, ${count(unjudged)} not judged` : ""}`;

/** The change in the pass rate, from −100 to +100 points. A bar that crosses the middle is no evidence. */
export function Interval({ effect: { difference, interval, confidence, verdict } }: { effect: Effect }) {
  const [low = -1, high = 1] = interval;
  const range = `${level.format(confidence)} interval ${points(low)} to ${points(high)}`;
  const words = difference === null ? "Too few samples were judged" : `${points(difference)} points, ${range}`;
  return (
    <div className="interval">
      <IntervalBar value={difference} interval={interval} tone={VERDICT_TONES[verdict]} />
      <div className="row muted">
        <span aria-hidden>worse</span>
        <span className="grow">{words}</span>
        <span aria-hidden>better</span>
      </div>
    </div>
  );
}
