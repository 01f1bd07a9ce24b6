/** What stands in for content that is loading, absent or out of reach. */

import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { hasStatus } from "../api/client";
import { IS_RECORDING } from "../share/recording";
import { Icon, type IconName } from "./Icon";

function Loading() {
  return (
    <div className="loading" role="progressbar" aria-label="Loading">
      <i />
      <i />
      <i />
    </div>
  );
}

export function Empty({ icon, title, children }: { icon: IconName; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function BackToRuns() {
  return (
    <Link className="button" href="/">
      Back to the runs
    </Link>
  );
}

type Read = Pick<UseQueryResult, "error"> & { refetch: () => unknown };

/** For a read that has no data: still loading, or failed. */
export function Pending({ query }: { query: Read }) {
  // Each new attempt clears the error, which would make the message blink.
  const [lastError, setLastError] = useState<Error | null>(null);
  const missing = hasStatus(query.error, 404);
  if (query.error && query.error !== lastError && !missing) setLastError(query.error);

  const error = query.error ?? lastError;
  if (!error) return <Loading />;
  if (missing) {
    return (
      <Empty icon="search" title={IS_RECORDING ? "Not in this recording" : "Not found"}>
        <p role="alert">{error.message}</p>
        {!IS_RECORDING && <BackToRuns />}
      </Empty>
    );
  }
  const isDown = hasStatus(error, null);
  return (
    <Empty icon="warning" title={isDown ? "No connection" : "This could not be loaded"}>
      <p role="alert">{error.message}</p>
      {isDown && <p>This page carries on when it is back.</p>}
      <button type="button" className="button" onClick={() => query.refetch()}>
        Try again
      </button>
    </Empty>
  );
}
