import type { ToolDefinition } from "../../api/types";
import { NamedValues } from "./NamedValues";
import { parametersOf, type TrialProps } from "./trial";

/** `otherNames` are tools that the run used, though this call was not offered them. */
type Props = TrialProps & { tools: ToolDefinition[]; otherNames: string[] };

export function CheckFields({ trial, onChange, tools, otherNames }: Props) {
  const names = new Set([...tools.map(({ name }) => name), ...otherNames, trial.tool, trial.tool_absent]);
  const options = [...names].filter(Boolean).map((name) => <option key={name}>{name}</option>);
  return (
    <fieldset className="trial-fields">
      <legend className="eyebrow">A sample passes if it</legend>
      <label>
        Calls
        <select value={trial.tool} onChange={(event) => onChange({ tool: event.target.value, arguments: {} })}>
          <option value="">–</option>
          {options}
        </select>
      </label>
      {trial.tool && (
        <NamedValues
          noun="argument"
          names={Object.keys(parametersOf(tools, trial.tool))}
          texts={trial.arguments}
          placeholder="any"
          onChange={(texts) => onChange({ arguments: texts })}
        />
      )}
      <label>
        Never calls
        <select value={trial.tool_absent} onChange={(event) => onChange({ tool_absent: event.target.value })}>
          <option value="">–</option>
          {options}
        </select>
      </label>
      <label>
        Says
        <input
          type="text"
          placeholder="words in an answer"
          value={trial.text_present}
          onChange={(event) => onChange({ text_present: event.target.value })}
        />
      </label>
      <label>
        Never says
        <input
          type="text"
          value={trial.text_absent}
          onChange={(event) => onChange({ text_absent: event.target.value })}
        />
      </label>
      <label className="check">
        <input type="checkbox" checked={trial.no_error} onChange={() => onChange({ no_error: !trial.no_error })} />
        Has no tool error
      </label>
      {trial.closer_to !== null && (
        <label className="check">
          <input type="checkbox" checked onChange={() => onChange({ closer_to: null })} />
          Answers more like the passing run
        </label>
      )}
    </fieldset>
  );
}
