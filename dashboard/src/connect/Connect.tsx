import { useState } from "react";
import { Link } from "wouter";
import { useMay } from "../access/roles";
import { useServerInfo } from "../api/queries";
import { Callout } from "../ui/Callout";
import { Choice } from "../ui/Choice";
import { Pending } from "../ui/States";
import { Command } from "./Command";
import { snippets } from "./snippets";

export function Connect() {
  const server = useServerInfo();
  const isAdmin = useMay("admin");
  const [chosen, setChosen] = useState<string>();
  if (!server.data) return <Pending query={server} />;

  const ways = snippets(server.data);
  const way = ways.find(({ name }) => name === chosen) ?? ways[0];
  if (!way) return null;
  const { admin_token_required, ingest_token_required, otlp_grpc_port } = server.data;
  return (
    <div className="stack">
      <Choice label="Way in" options={ways.map(({ name }) => [name, name])} value={way.name} onChange={setChosen} />
      <Command code={way.code} />
      {way.python && (
        <>
          <p>Then, at the top of your agent:</p>
          <Command code={way.python} label="Copy the Python" />
        </>
      )}
      <p className="muted">{way.note}</p>
      {(admin_token_required || ingest_token_required) && (
        <Callout tone="info">
          First set <code>TOKEN</code> to {admin_token_required ? "a token with the role ingest" : "the ingest token"}.{" "}
          {admin_token_required &&
            (isAdmin ? <Link href="/settings#tokens">Create one</Link> : "An admin can create one.")}
        </Callout>
      )}
      {otlp_grpc_port === null && (
        <Callout tone="warning">
          gRPC is off, because its port was taken. Set <code>AGENT_OTLP_GRPC_PORT</code> to a free one.
        </Callout>
      )}
    </div>
  );
}
