import { useMemo } from "react";
import { asText, decoded } from "../../api/json";
import type { Part } from "../../api/types";
import { known } from "../../context/known";
import { partsText } from "../../context/Parts";
import { Clamped } from "../../diff/Clamped";
import { WordDiff } from "../../payload/WordDiff";
import { oneLine } from "../../ui/format";
import { Paged } from "../../ui/Paged";
import { isInstruction } from "../editor/form";
import type { Draft, Fields } from "../queries";
import { fieldsOf } from "../values";

type Shown = { title: string; before: string; after: string };

/** Each edit against what was recorded. */
export function EditList({ edits, draft }: { edits: Fields; draft: Draft }) {
  const all = useMemo(
    () => Object.entries(edits).flatMap(([name, value]) => shown(name, value, draft)),
    [edits, draft],
  );
  if (all.length === 0) return <p className="muted">None: the call was sent as recorded.</p>;
  return (
    <Paged items={all} size={10}>
      {({ title, before, after }) => (
        <div className="shown-edit">
          <h3 className="muted">{oneLine(title)}</h3>
          <Clamped>
            <WordDiff before={before} after={after} />
          </Clamped>
        </div>
      )}
    </Paged>
  );
}

function shown(name: string, value: unknown, draft: Draft): Shown[] {
  const one = (title: string, before: unknown, after = value) => ({
    title,
    before: before == null ? "" : asText(before),
    after: after === null ? "" : asText(after),
  });
  const entries = Array.isArray(value) ? value.map(fieldsOf) : null;
  switch (name) {
    case "system": {
      const firstTurn = draft.messages.findIndex((message) => !isInstruction(message));
      const opening = firstTurn < 0 ? draft.messages : draft.messages.slice(0, firstTurn);
      return [one("System prompt", partsText(opening.flatMap(({ parts }) => parts)))];
    }
    case "messages":
      if (!entries?.every((entry) => "index" in entry)) return [one("Messages", null)];
      return entries.map((entry) => messageEdit(entry, draft));
    case "tool_results":
      return entries?.map((entry) => resultEdit(entry, draft)) ?? [one("Tool results", null)];
    case "model":
      return [one("Model", draft.model)];
    case "temperature":
      return [one(name, draft.settings.temperature)];
    case "settings":
      return Object.entries(fieldsOf(value)).map(([setting, to]) => one(setting, draft.settings[setting], to));
    case "tools":
      return toolEdits(draft.tools, entries ?? []);
    case "alternative":
      return [one("Forced alternative", null, draft.alternatives[Number(value)]?.label)];
    case "force_tool": {
      const forced = fieldsOf(value);
      return [
        one("Forced call", null, `${forced.name ?? value}(${forced.arguments ? asText(forced.arguments) : "…"})`),
      ];
    }
    default:
      return [one(name, null)];
  }
}

function messageEdit({ index, insert, remove, role, content, parts }: Fields, draft: Draft): Shown {
  const given = parts ?? content ?? "";
  const after = Array.isArray(given) ? partsText(given.map(asPart)) : asText(given);
  if (insert) return { title: `A message added at ${index}, ${role ?? "user"}`, before: "", after };
  const recorded = draft.messages.at(Number(index));
  const title = `Message ${index}${remove ? " removed" : ""}, ${recorded?.role}`;
  return { title, before: partsText(recorded?.parts ?? []), after };
}

/** An edit's parts may be in any provider's shape. */
function asPart(given: unknown): Part {
  const fields = fieldsOf(given);
  const isText = typeof given === "string" || fields.type === "text";
  return isText ? { type: "text", content: asText(fields.content ?? fields.text ?? given) } : (fields as Part);
}

function resultEdit({ tool_call_id, name, result, error }: Fields, draft: Draft): Shown {
  const parts = draft.messages.flatMap(({ parts }) => parts.map(known));
  const call = parts.findLast(
    (part) => part?.type === "tool_call" && (tool_call_id ? part.id === tool_call_id : part.name === name),
  );
  const asked = call?.type === "tool_call" ? call : undefined;
  const seen = parts.findLast((part) => part?.type === "tool_call_response" && part.id === asked?.id);
  return {
    title: `Result of ${asked?.name ?? name ?? "a tool"}${error ? ", as an error" : ""}`,
    before: seen ? partsText([seen]) : "",
    after: asText(decoded(result ?? error)),
  };
}

function toolEdits(recorded: Fields[], given: Fields[]): Shown[] {
  const [before, after] = [new Map(recorded.map(namedText)), new Map(given.map(namedText))];
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((name) => before.get(name) !== after.get(name))
    .map((name) => ({ title: `Tool ${name}`, before: before.get(name) ?? "", after: after.get(name) ?? "" }));
}

function namedText(tool: Fields): [string, string] {
  const { name, description, parameters, input_schema } = fieldsOf(tool.function ?? tool);
  return [asText(name), `${description ?? ""} ${asText(parameters ?? input_schema ?? "")}`];
}
