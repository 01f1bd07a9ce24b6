import { asText } from "../api/json";

export function Confidence({ value }: { value: number | null }) {
  if (value === null) return null;
  // Among recorded values, 1.0 arrives as its digits.
  const share = `${Math.round(Number(asText(value)) * 100)}%`;
  return (
    <span className="sureness" title="Confidence, as the agent declared it">
      <span className="unseen">Confidence </span>
      <span>
        <span style={{ width: share }} />
      </span>
      {share}
    </span>
  );
}
