import type { ToolDefinition } from "../../api/types";
import { Parts, partsText } from "../../context/Parts";
import { Card } from "../../ui/Card";
import { oneLine } from "../../ui/format";
import type { Draft } from "../queries";
import { NamedValues } from "../trial/NamedValues";
import { parametersOf } from "../trial/trial";
import { textsOf } from "../values";
import type { FormProps } from "./form";

type Props = FormProps & { draft: Draft; tools: ToolDefinition[] };

/** How the reply is made: by which model, with which settings, and whether its course is forced. */
export function Reply({ draft, tools, form, onChange }: Props) {
  const recorded = textsOf(draft.settings);
  const names = [...new Set([...tools.map(({ name }) => name), form.forcedTool])].filter(Boolean);
  const course = form.alternative === null ? form.forcedTool && `tool:${form.forcedTool}` : String(form.alternative);

  function force(value: string) {
    const forcedTool = value.startsWith("tool:") ? value.slice("tool:".length) : "";
    onChange({ forcedTool, forcedArguments: {}, alternative: value && !forcedTool ? Number(value) : null });
  }

  return (
    <section className="stack edit-list" aria-label="Reply">
      <h2 className="eyebrow">Reply</h2>
      {draft.reply && (
        <Card title="As recorded" preview={oneLine(partsText(draft.reply.parts, { brief: true }))}>
          <Parts parts={draft.reply.parts} />
        </Card>
      )}
      <div className="panel columns reply-fields">
        <div className="stack">
          <NamedValues
            noun="setting"
            names={["model", "temperature", ...Object.keys(recorded)]}
            texts={form.settings}
            recorded={{ ...recorded, model: draft.model ?? "" }}
            placeholder="not set"
            onChange={(settings) => onChange({ settings })}
          />
        </div>
        <div className="trial-fields">
          <label className={course ? "edited" : undefined}>
            Force
            <select value={course} onChange={(event) => force(event.target.value)}>
              <option value="">nothing: the model chooses</option>
              {draft.alternatives.map(({ label }, place) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: its place is what the edit names it by
                <option key={place} value={place}>
                  the alternative “{oneLine(label)}”
                </option>
              ))}
              {names.map((name) => (
                <option key={name} value={`tool:${name}`}>
                  a call of {name}
                </option>
              ))}
            </select>
          </label>
          {form.forcedTool && (
            <>
              <NamedValues
                noun="argument"
                names={Object.keys(parametersOf(tools, form.forcedTool))}
                texts={form.forcedArguments}
                placeholder=""
                onChange={(forcedArguments) => onChange({ forcedArguments })}
              />
              <p className="muted">Leave them all empty, and the model chooses the arguments.</p>
            </>
          )}
        </div>
      </div>
    </section>
  );
}
