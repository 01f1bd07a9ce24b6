import { useKeys } from "../ui/useKeys";
import { setParams, useParams } from "../ui/useParams";

type Name = "" | "narration" | "agent" | "user" | "system" | "business";

export const PERSPECTIVES: [Name, string, string][] = [
  ["", "Tree", "Every step, and the waterfall (Shift V goes to the next perspective)"],
  ["narration", "Narration", "One plain sentence a step"],
  ["agent", "Agent", "Reasoning, confidence and the branches not taken"],
  ["user", "User", "Only what they saw, and how long they waited"],
  ["system", "System", "Latency, errors and tokens"],
  ["business", "Business", "Cost and outcome"],
];

/** What the left pane shows, kept in the address. */
export function usePerspective(): [Name, (name: Name) => void] {
  const asked = useParams().perspective;
  const place = Math.max(
    0,
    PERSPECTIVES.findIndex(([name]) => name === asked),
  );
  const show = (name: Name) => setParams({ perspective: name });
  useKeys({ V: () => show(PERSPECTIVES[place + 1]?.[0] ?? "") });
  return [PERSPECTIVES[place]?.[0] ?? "", show];
}
