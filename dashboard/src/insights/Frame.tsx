import "../runs/runs.css";
import "./insights.css";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { withParams } from "../api/client";
import { ParquetButton } from "../runs/ParquetButton";
import { RunFilters } from "../runs/RunFilters";
import { ROW_KEYS } from "../ui/focusRow";
import { runsLink } from "../ui/links";
import { useKeys } from "../ui/useKeys";
import { useTitle } from "../ui/useTitle";
import { CHOICES, useFilters } from "./address";

const PAGES = Object.entries({
  "/stats": "Statistics",
  "/batches": "Batches",
  "/patterns": "Patterns",
  "/rules": "Rules",
});

/** `isBehind` says that what is shown answers the filters as they were a moment ago. */
type Props = { title: string; isBehind?: boolean; children: ReactNode };

/** The way between the insights pages, and the filters that they share. */
export function Frame({ title, isBehind, children }: Props) {
  const [path, navigate] = useLocation();
  const filters = useFilters();
  const pageKeys = PAGES.map(([href], place) => [place + 1, () => navigate(withParams(href, filters))]);
  useTitle(title);
  useKeys({ ...ROW_KEYS, ...Object.fromEntries(pageKeys), r: () => navigate(runsLink(filters)) });
  return (
    <>
      <nav className="row insights-bar" aria-label="Insights">
        <div className="tab-strip">
          {PAGES.map(([href, name], place) => (
            <Link
              key={href}
              href={withParams(href, filters)}
              title={`${name} (${place + 1})`}
              aria-current={path.startsWith(href) ? "page" : undefined}
            >
              {name}
            </Link>
          ))}
        </div>
        <Link className="button quiet small push" href={runsLink(filters)} title="With these filters (r)">
          List these runs
        </Link>
        <ParquetButton filters={filters} />
      </nav>
      <div className="page insights">
        <RunFilters title={title} choices={CHOICES} />
        <div className="stack roomy answers" aria-busy={isBehind}>
          {children}
        </div>
      </div>
    </>
  );
}
