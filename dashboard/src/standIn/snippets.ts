/** How to point an agent at a run's recorded answers. */

export type Client = "environment" | "openai" | "anthropic";

export const CLIENTS: [Client, string][] = [
  ["environment", "Any framework"],
  ["openai", "OpenAI"],
  ["anthropic", "Anthropic"],
];

/** `root` is the base URL without `/v1`, which Anthropic's client adds itself. */
export function snippetOf(client: Client, root: string, needsToken: boolean): string {
  if (client === "environment") {
    const key = needsToken ? '"$TOKEN"' : "unused";
    return [
      `export OPENAI_BASE_URL=${root}/v1`,
      `export ANTHROPIC_BASE_URL=${root}`,
      `export OPENAI_API_KEY=${key} ANTHROPIC_API_KEY=${key}`,
    ].join("\n");
  }
  const name = client === "openai" ? "OpenAI" : "Anthropic";
  return [
    ...(needsToken ? ["import os"] : []),
    `from ${client} import ${name}`,
    "",
    `client = ${name}(`,
    `    base_url="${root}${client === "openai" ? "/v1" : ""}",`,
    `    api_key=${needsToken ? 'os.environ["TOKEN"]' : '"unused"'},`,
    ")",
  ].join("\n");
}
