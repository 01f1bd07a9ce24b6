import { type ComponentProps, use } from "react";
import { Link } from "wouter";
import type { Params } from "../api/client";
import { ShownTimeline, useStepLink } from "../api/timeline";
import { useParams } from "../ui/useParams";

type Props = Omit<ComponentProps<"a">, "href" | "ref"> & { to: string; params?: Params };

/** Within the shown timeline, the left pane and the breakpoints stay as they are. */
export function StepLink({ to, params, ...rest }: Props) {
  const link = useStepLink();
  const { perspective, plumbing, chart, break: breakpoints } = useParams();
  const isShown = use(ShownTimeline)?.runs.some((run) => to.startsWith(run.id));
  const kept = isShown ? { perspective, plumbing, chart, break: breakpoints } : {};
  return <Link href={link(to, { ...kept, ...params })} {...rest} />;
}
