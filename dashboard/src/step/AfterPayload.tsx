import { type ReactNode, useEffect, useState } from "react";
import { stepPath, useStepPayload } from "../api/queries";
import type { Run, Step } from "../api/types";

type Props = { run: Run; step: Step; children: ReactNode };

/** Holds back what makes the server read the whole run, until the step that it began on is there to be seen. */
export function AfterPayload({ run, step, children }: Props) {
  const [awaited, setAwaited] = useState<{ run: Run; step: Step } | null>({ run, step });
  return awaited ? <Waiting {...awaited} onCome={() => setAwaited(null)} /> : children;
}

function Waiting({ run, step, onCome }: Omit<Props, "children"> & { onCome: () => void }) {
  const { isPending } = useStepPayload(run, stepPath(step.id) + (step.type === "llm_call" ? "/context" : ""));
  useEffect(() => {
    if (!isPending) onCome();
  });
  return null;
}
