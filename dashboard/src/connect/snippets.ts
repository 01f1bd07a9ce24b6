/** Shell commands that point an agent at this server. */

import type { ServerInfo } from "../api/types";

export type Snippet = { name: string; note: string; code: string; python?: string };

const CAPTURE = "export OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY";

export function snippets(server: ServerInfo): Snippet[] {
  const needsToken = server.admin_token_required || server.ingest_token_required;
  const isHttps = location.protocol === "https:";
  const at = (port: number | null) => `${isHttps || server.tls ? "https" : "http"}://${location.hostname}:${port}`;
  // Behind a proxy that ends TLS, the server's own ports do not speak it.
  const isProxied = isHttps && !server.tls;
  const address = (port: number | null) => (port === null || isProxied ? location.origin : at(port));
  const http = otlp("OTLP over HTTP", "http/protobuf", address(server.otlp_http_port ?? server.api_port), needsToken);
  const grpc = otlp("OTLP over gRPC", "grpc", at(server.otlp_grpc_port), needsToken);
  const api = address(server.api_port);
  return [http, ...(server.otlp_grpc_port === null ? [] : [grpc]), python(api, needsToken), native(api, needsToken)];
}

function python(base: string, needsToken: boolean): Snippet {
  const lines = [
    "pip install ./exporter  # in a clone of agent-debugger",
    `export AGENT_DEBUGGER_URL=${base}`,
    ...(needsToken ? ['export AGENT_INGEST_TOKEN="$TOKEN"'] : []),
  ];
  const note = "The exporter shows steps while they run, and loses nothing while this server is down.";
  return { name: "Python", note, code: lines.join("\n"), python: "from agent_debugger_exporter import setup\nsetup()" };
}

function otlp(name: string, protocol: string, endpoint: string, needsToken: boolean): Snippet {
  const lines = [
    `export OTEL_EXPORTER_OTLP_ENDPOINT=${endpoint}`,
    `export OTEL_EXPORTER_OTLP_PROTOCOL=${protocol}`,
    ...(needsToken ? ['export OTEL_EXPORTER_OTLP_HEADERS="authorization=Bearer%20$TOKEN"'] : []),
    CAPTURE,
  ];
  const note =
    "Set these where your OpenTelemetry app runs. Without the last one, most libraries leave out the messages.";
  return { name, note, code: lines.join("\n") };
}

function native(base: string, needsToken: boolean): Snippet {
  const headers = `-H 'Content-Type: application/json'${needsToken ? ' -H "Authorization: Bearer $TOKEN"' : ""}`;
  const lines = [
    `post() { curl -sS "${base}/api/ingest/$1" ${headers} -d "$2"; }`,
    "RUN=hello-$(date +%s)",
    `post run '{"run_id": "'$RUN'", "agent": "my-agent"}'`,
    `post step '{"run_id": "'$RUN'", "type": "tool_call", "name": "add", "input": [1, 2], "output": 3}'`,
    `post run/$RUN/complete '{"output": "It is 3."}'`,
  ];
  return {
    name: "Native API",
    note: "No OpenTelemetry needed: start a run, add steps, end it.",
    code: lines.join("\n"),
  };
}
