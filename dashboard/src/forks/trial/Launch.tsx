import { type UseQueryResult, useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { useMay } from "../../access/roles";
import { send } from "../../api/client";
import { useServerInfo } from "../../api/queries";
import type { Answer } from "../../api/types";
import { asJson } from "../../context/request";
import { LongText } from "../../payload/LongText";
import { Callout, Refusal } from "../../ui/Callout";
import { CopyButton } from "../../ui/CopyButton";
import { Dialog } from "../../ui/Dialog";
import { cost, plural, shortCount } from "../../ui/format";
import { forkLink } from "../../ui/links";
import { useKeys } from "../../ui/useKeys";
import type { Fields, Preview } from "../queries";

type Props = {
  action: string;
  path: string;
  request: Fields | null;
  /** What is wrong with a field, which leaves no request to make. */
  problem?: Error | null;
  estimate: UseQueryResult<Preview>;
  onStarted: (forkId: string) => void;
};

/** The estimate, and the button that spends. It works only while the estimate is that of the form as it stands. */
export function Launch({ action, path, request, problem, estimate, onStarted }: Props) {
  const [, navigate] = useLocation();
  const [showsRequest, setShowsRequest] = useState(false);
  const server = useServerInfo().data;
  const isAdmin = useMay("admin");
  const start = useMutation({
    mutationFn: (body: Fields) => send<Answer<"Started">>("POST", path, body),
    onSuccess: ({ fork_id }) => {
      onStarted(fork_id);
      navigate(forkLink(fork_id));
    },
  });
  const preview = estimate.data;
  const isCurrent = estimate.isSuccess && !estimate.isPlaceholderData;
  const isReady = isCurrent && Boolean(server?.model_origin) && !start.isPending;
  const go = () => isReady && request && start.mutate(request);
  useKeys({ "Mod+Enter": go });

  return (
    <section className="stack launch" aria-label="Estimate" aria-busy={!isCurrent && !estimate.error && !problem}>
      {server?.model_origin === null && (
        <Callout tone="warning">
          <strong>No model is configured.</strong> {isAdmin ? "Give" : "An admin can give"} its URL in{" "}
          <Link href="/settings#model">Settings</Link>; what you typed here is kept. To try it on the demo,{" "}
          <code>agent-debugger demo-model</code> serves its scripted model.
        </Callout>
      )}
      <Refusal error={problem ?? estimate.error ?? (start.variables === request ? start.error : null)} />
      {preview && !problem && <Amounts estimate={preview.estimate} />}
      <div className="row">
        <button type="button" className="button primary grow" title="Ctrl Enter" disabled={!isReady} onClick={go}>
          {action}
        </button>
        <button type="button" className="button" disabled={!isCurrent} onClick={() => setShowsRequest(true)}>
          First request
        </button>
      </div>
      {server?.model_origin && <p className="muted clip">Sends recorded text to {server.model_origin}</p>}
      {showsRequest && preview && <FirstRequest request={preview.request} onClose={() => setShowsRequest(false)} />}
    </section>
  );
}

function Amounts({ estimate }: Pick<Preview, "estimate">) {
  const { cost_usd, max_cost_usd, samples, model_calls, max_model_calls, input_tokens, output_tokens } = estimate;
  return (
    <div>
      <p>
        <strong className="amount">{cost_usd === null ? "Cost unknown" : `About ${cost(cost_usd)}`}</strong>{" "}
        <span className="muted">
          at most {cost_usd !== null && `${cost(max_cost_usd)} and `}
          {plural(max_model_calls, "call")}
        </span>
      </p>
      <p className="muted">
        {plural(samples, "sample")}, about {plural(model_calls, "model call")} and{" "}
        {shortCount(input_tokens + output_tokens)} tokens
      </p>
    </div>
  );
}

function FirstRequest({ request, onClose }: Pick<Preview, "request"> & { onClose: () => void }) {
  const text = request && asJson(request);
  return (
    <Dialog title="The first request" wide onClose={onClose}>
      <div className="row">
        <span className="muted grow">
          {text ? "Exactly as it will be sent." : "The first reply is forced, so the model is not asked for it."}
        </span>
        {text && <CopyButton label="Copy the request" text={() => text} />}
      </div>
      {text && (
        <pre className="request">
          <LongText text={text} />
        </pre>
      )}
    </Dialog>
  );
}
