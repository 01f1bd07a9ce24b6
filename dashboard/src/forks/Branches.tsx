/** What a run's header shows of forks. */

import "./marks.css";
import { lazy, Suspense, useState } from "react";
import { Link } from "wouter";
import { useMay } from "../access/roles";
import type { Run } from "../api/types";
import { count, shortId } from "../ui/format";
import { Icon } from "../ui/Icon";
import { diffLink, forkLink, runLink } from "../ui/links";
import { useKeys } from "../ui/useKeys";
import { setParams, useParams } from "../ui/useParams";
import { useForks } from "./useForks";

const ForkList = lazy(() => import("./ForkList"));
const StandInDialog = lazy(() => import("../standIn/StandInDialog"));

export function SampleBanner({ run }: { run: Run }) {
  const awaitsYou = useMay("edit") && run.status === "paused";
  if (!run.forked_from) return null;
  return (
    <nav className="row fork-banner" aria-label="Forked from">
      <Icon name="fork" />
      <span className="grow">
        A sample of a fork of run <Link href={runLink(run.forked_from)}>{shortId(run.forked_from)}</Link>, from{" "}
        <Link href={runLink(run.forked_from, run.forked_at)}>this model call</Link>.
      </span>
      {run.fork_id && (
        <Link className={`button small ${awaitsYou ? "primary" : ""}`} href={forkLink(run.fork_id)}>
          {awaitsYou ? "Supply the result" : "Open the fork"}
        </Link>
      )}
      <Link className="button small" href={diffLink(run.forked_from, run.id)}>
        Diff with the parent
      </Link>
    </nav>
  );
}

export function ForksButton({ run }: { run: Run }) {
  const page = useForks(run.id, { watches: true });
  const isOpen = useParams().forks === "open";
  const open = () => setParams({ forks: "open" });
  useKeys({ K: open });
  if (!page) return null;
  return (
    <>
      {page.forks.length > 0 && (
        <button type="button" className="button quiet small" title="This run's forks (Shift K)" onClick={open}>
          <Icon name="fork" /> Forks ({count(page.forks.length)}
          {page.next_cursor && "+"})
        </button>
      )}
      <Suspense>{isOpen && <ForkList run={run} page={page} onClose={() => setParams({ forks: null })} />}</Suspense>
    </>
  );
}

export function StandInButton({ run }: { run: Run }) {
  const [isOpen, setOpen] = useState(false);
  useKeys({ u: () => setOpen(true) });
  return (
    <>
      <button
        type="button"
        className="button quiet small"
        title="Use this run as the model, or make a regression test of it (u)"
        onClick={() => setOpen(true)}
      >
        Use as a test…
      </button>
      <Suspense>{isOpen && <StandInDialog run={run} onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
