import { type ComponentProps, use } from "react";
import { Link } from "wouter";
import type { Params } from "../api/client";
import { ShownTimeline, timelineLink } from "../api/timeline";
import { stepLink } from "../ui/links";
import { useParams } from "../ui/useParams";

type Props = Omit<ComponentProps<"a">, "href" | "ref"> & { to: string; params?: Params };

/** A link stays in the shown timeline where the step is in it, and keeps the left pane and the breakpoints. */
export function StepLink({ to, params, ...rest }: Props) {
  const shown = use(ShownTimeline);
  const { perspective, plumbing, chart, break: breakpoints } = useParams();
  const href = shown?.runs.some((run) => to.startsWith(run.id))
    ? timelineLink(shown, { step: to, perspective, plumbing, chart, break: breakpoints, ...params })
    : stepLink(to, params);
  return <Link href={href} {...rest} />;
}
