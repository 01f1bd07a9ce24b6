// An agent recorded through the native HTTP API, with no packages. Needs Node 18 or later.

const { env } = process;
const DEBUGGER = env.AGENT_DEBUGGER_URL ?? "http://127.0.0.1:4200";
const MODEL_URL = (env.OPENAI_BASE_URL ?? "https://api.openai.com/v1").replace(/\/$/, "");
const MODEL = env.OPENAI_MODEL ?? "gpt-4o-mini";

async function post(url, body, token) {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

const record = (route, body) => post(`${DEBUGGER}/api/ingest/${route}`, body, env.AGENT_INGEST_TOKEN);

const TOOLS = {
  lookup_order: ({ order_id }) => ({ order_id, total: 59.9, status: "delivered" }),
  issue_refund: () => ({ refund_id: "R-77" }),
};

function definition(name, properties) {
  const parameters = { type: "object", properties, required: Object.keys(properties) };
  return { type: "function", function: { name, parameters } };
}

const DEFINITIONS = [
  definition("lookup_order", { order_id: { type: "string" } }),
  definition("issue_refund", { order_id: { type: "string" }, amount: { type: "number" } }),
];

async function support(run_id, question) {
  const messages = [
    { role: "system", content: "You handle refunds. Look the order up first." },
    { role: "user", content: question },
  ];
  for (let turn = 0; turn < 10; turn++) {
    const request = { model: MODEL, messages, tools: DEFINITIONS };
    const started = performance.now();
    const response = await post(`${MODEL_URL}/chat/completions`, request, env.OPENAI_API_KEY);
    const duration_ms = performance.now() - started;
    // The two bodies are enough: messages, tools and token counts are read from them.
    await record("step", { run_id, type: "llm_call", name: MODEL, input: request, output: response, duration_ms });

    const reply = response.choices[0].message;
    if (!reply.tool_calls?.length) return reply.content;
    messages.push(reply);
    for (const { id, function: asked } of reply.tool_calls) {
      const input = JSON.parse(asked.arguments);
      const output = TOOLS[asked.name](input);
      await record("step", { run_id, type: "tool_call", name: asked.name, input, output });
      messages.push({ role: "tool", tool_call_id: id, content: JSON.stringify(output) });
    }
  }
  throw new Error("No answer after 10 turns.");
}

const { run_id } = await record("run", { agent: "support", session_id: "chat-1" });
try {
  const answer = await support(run_id, "Please refund order A-1042.");
  await record(`run/${run_id}/complete`, { output: answer });
  console.log(answer);
} catch (error) {
  await record(`run/${run_id}/fail`, { error: String(error) });
  throw error;
}
