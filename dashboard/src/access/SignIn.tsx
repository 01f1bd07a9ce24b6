import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { cache } from "../api/cache";
import { ApiError, send } from "../api/client";
import icon from "../icon.svg";
import { Callout, Refusal } from "../ui/Callout";
import { plural } from "../ui/format";
import { useTitle } from "../ui/useTitle";

/** Shown in place of any page, so that signing in leads to the address that was asked for. */
export function SignIn({ hasEnded }: { hasEnded: boolean }) {
  const [token, setToken] = useState("");
  const field = useRef<HTMLInputElement>(null);
  const signIn = useMutation({
    mutationFn: () => send("POST", "/api/session", { token: token.trim() }),
    onSuccess: () => cache.resetQueries(),
    // So that the next token replaces this one, which cannot be read.
    onError: () => field.current?.select(),
  });
  useEffect(() => field.current?.focus(), []);
  useTitle("Sign in");

  return (
    <main className="sign-in">
      <form
        className="panel stack"
        onSubmit={(event) => {
          event.preventDefault();
          signIn.mutate();
        }}
      >
        <img src={icon} alt="" />
        <h1>Sign in to Agent Debugger</h1>
        {hasEnded && signIn.isIdle && (
          <Callout tone="info">
            <p role="status">You were signed out. Your token may have been revoked, or have expired.</p>
          </Callout>
        )}
        <label className="field">
          Token
          <input
            ref={field}
            type="password"
            autoComplete="current-password"
            required
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        </label>
        <Refusal error={withTheWait(signIn.error)} />
        <button type="submit" className="button primary" disabled={signIn.isPending}>
          Sign in
        </button>
        <p className="muted">
          Use the viewer, editor or admin token that you were given, or the server's own <code>AGENT_ADMIN_TOKEN</code>.
          If that is not set, the server made one and printed it once, the first time that it started on an address
          other than loopback.
        </p>
      </form>
    </main>
  );
}

function withTheWait(error: Error | null): Error | null {
  if (!(error instanceof ApiError && error.status === 429 && error.waitSeconds)) return error;
  return new Error(
    `Too many wrong tokens came from this address. Try again in ${plural(error.waitSeconds, "second")}.`,
  );
}
