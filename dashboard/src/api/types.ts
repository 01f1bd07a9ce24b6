import type { components, paths } from "./schema";

/** The schema marks a field that has a default as optional, but answers always carry every field. */
type Complete<T> = T extends object ? { [Key in keyof T]-?: Complete<T[Key]> } : T;
export type Answer<Name extends keyof components["schemas"]> = Complete<components["schemas"][Name]>;

export type Run = Answer<"Run">;
export type Step = Answer<"Step">;
export type FullStep = Answer<"FullStep">;
export type Notice = Answer<"Notice">;
export type Context = Answer<"Context">;
export type ContextMessage = Answer<"ContextMessage">;
export type Message = Answer<"Message">;
export type ToolDefinition = Answer<"ToolDefinition">;
export type Media = Answer<"Media">;
export type KnownPart = Answer<"Text"> | Answer<"Reasoning"> | Answer<"ToolCall"> | Answer<"ToolResponse"> | Media;
export type Part = Message["parts"][number];
export type Diff = Answer<"Diff">;
export type DiffRow = Answer<"DiffRow">;
export type Change = Answer<"Change">;
export type Hit = Answer<"Hit">;
export type Divergence = Answer<"Divergence">;
export type NearestPassing = Answer<"NearestPassing">;
export type Facets = Answer<"Facets">;
export type IngestHealth = Answer<"IngestHealth">;
export type Loss = Answer<"Loss">;
export type Imported = Answer<"Imported">;
export type IndexState = Answer<"IndexState">;
export type Price = Answer<"Price">;
export type SettingsView = Answer<"SettingsView">;
export type SecretState = Answer<"SecretState">;
export type ServerInfo = Answer<"ServerInfo">;
export type SignInState = Answer<"SignInState">;
export type Token = Answer<"Token">;
export type AuditEntry = Answer<"AuditEntry">;
export type ReplayStarted = Answer<"ReplayStarted">;
export type StepEvent = Answer<"StepEvent">;
export type StateEvent = Answer<"StateEvent">;

export type Role = Token["role"];
export type RunStatus = Run["status"];
export type StepType = Step["type"];
export type Page<Plural extends string, Item> = Record<Plural, Item[]> & { next_cursor: string | null };

type ReplayStart = NonNullable<
  paths["/api/runs/{run_id}/replay"]["post"]["requestBody"]
>["content"]["application/json"];
export type Breakpoint = Partial<NonNullable<ReplayStart["breakpoints"]>[number]>;
