import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { type Timeline, timelineLink } from "../api/timeline";
import { useKeys } from "../ui/useKeys";
import { useParams } from "../ui/useParams";

/** The way between a timeline's overview and its replay, which keeps the selected step. Other ways out stand beside it. */
export function Levels({ timeline, children }: { timeline: Timeline | null; children: ReactNode }) {
  return (
    <nav className="row levels" aria-label="Levels">
      <div className="tab-strip">{timeline && <Switch timeline={timeline} />}</div>
      {children}
    </nav>
  );
}

function Switch({ timeline }: { timeline: Timeline }) {
  const params = useParams();
  const [, navigate] = useLocation();
  const isOverview = params.level === "overview";
  const overview = timelineLink(timeline, { ...params, level: "overview" });
  const replay = timelineLink(timeline, { ...params, level: null });
  useKeys({ O: () => navigate(isOverview ? replay : overview) });
  return (
    <>
      <Link href={overview} aria-current={isOverview ? "page" : undefined} title="Purpose and setup (Shift O)">
        Overview
      </Link>
      <Link href={replay} aria-current={isOverview ? undefined : "page"} title="Step by step (Shift O)">
        Replay
      </Link>
    </>
  );
}
