import { Card } from "../../ui/Card";
import { oneLine } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { IconButton } from "../../ui/IconButton";
import { Paged } from "../../ui/Paged";
import type { Draft } from "../queries";
import { without } from "../values";
import { type FormProps, type ToolForm, toolFormOf } from "./form";

const NEW_TOOL = { name: "", description: "", parameters: '{"type": "object", "properties": {}}', isRemoved: false };
const TONES = { added: "green", removed: "red", edited: "amber" };

export function ToolEditors({ draft, ...props }: FormProps & { draft: Draft }) {
  const { form, onChange } = props;
  const places = Object.keys(form.tools).map(Number);
  const next = Math.max(draft.tools.length - 1, ...places) + 1;
  return (
    <section className="stack edit-list" aria-label="Tools">
      <div className="row">
        <h2 className="eyebrow grow">Tools</h2>
        <button
          type="button"
          className="button small"
          onClick={() => onChange({ tools: { ...form.tools, [next]: NEW_TOOL } })}
        >
          <Icon name="plus" /> Add a tool
        </button>
      </div>
      <Paged items={draft.tools} size={20}>
        {(tool, place) => <ToolEditor place={place} recorded={toolFormOf(tool)} {...props} />}
      </Paged>
      {places.map((place) => place >= draft.tools.length && <ToolEditor key={place} place={place} {...props} />)}
    </section>
  );
}

function ToolEditor({ place, recorded, form, onChange }: FormProps & { place: number; recorded?: ToolForm }) {
  const tool = form.tools[place] ?? recorded ?? NEW_TOOL;
  const mark = !recorded ? "added" : tool.isRemoved ? "removed" : place in form.tools ? "edited" : undefined;
  const undo = () => onChange({ tools: without(form.tools, String(place)) });

  function change(changes: Partial<ToolForm>) {
    const changed = { ...tool, ...changes };
    if (JSON.stringify(changed) === JSON.stringify(recorded)) undo();
    else onChange({ tools: { ...form.tools, [place]: changed } });
  }

  return (
    <Card
      className={mark}
      title={<span className="mono">{oneLine(tool.name) || "New tool"}</span>}
      preview={oneLine(tool.description)}
      startsOpen={!recorded}
      marks={mark && <span className={`tag ${TONES[mark]}`}>{mark}</span>}
      actions={
        mark ? (
          <IconButton icon="undo" label={`Undo the change to ${tool.name || "this tool"}`} onClick={undo} />
        ) : (
          <IconButton icon="trash" label={`Remove ${tool.name}`} onClick={() => change({ isRemoved: true })} />
        )
      }
    >
      <label className="field">
        Name
        <input type="text" value={tool.name} onChange={(event) => change({ name: event.target.value })} />
      </label>
      <label className="field">
        Description
        <textarea value={tool.description} onChange={(event) => change({ description: event.target.value })} />
      </label>
      <label className="field">
        Parameters, as JSON Schema
        <textarea
          className="mono"
          spellCheck={false}
          value={tool.parameters}
          onChange={(event) => change({ parameters: event.target.value })}
        />
      </label>
    </Card>
  );
}
