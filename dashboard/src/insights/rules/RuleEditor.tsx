import { type ComponentProps, type SubmitEvent, useState } from "react";
import { useFacets } from "../../api/queries";
import { Refusal } from "../../ui/Callout";
import { Dialog } from "../../ui/Dialog";
import { plural } from "../../ui/format";
import { useFilters } from "../address";
import { Breaches, shareOf } from "./Breaches";
import { useChangeRule, usePreview } from "./queries";
import { BUDGETS, type Draft, draftOf, problemOf, type Rule, ruleOf } from "./rule";

export function RuleEditor({ saved, onClose }: { saved?: Rule; onClose: () => void }) {
  const [draft, setDraft] = useState(() => draftOf(saved));
  const rule = ruleOf(draft);
  const problem = problemOf(rule);
  const preview = usePreview({ ...rule, name: null }, problem === null);
  const change = useChangeRule(saved?.name, onClose);
  const facets = useFacets().data;
  const isFiltered = Object.keys(useFilters()).length > 0;
  const result = problem ? undefined : preview.data;

  function save(event: SubmitEvent) {
    event.preventDefault();
    change.mutate(rule);
  }

  const field = (key: keyof Draft, label: string, rest: ComponentProps<"input">) => (
    <label key={key} className="field">
      {label}
      <input
        type="text"
        autoComplete="off"
        spellCheck={false}
        value={draft[key]}
        onChange={(event) => setDraft({ ...draft, [key]: event.target.value })}
        {...rest}
      />
    </label>
  );

  return (
    <Dialog title={saved ? "Edit the rule" : "New rule"} wide onClose={onClose}>
      <form className="stack roomy rule-form" onSubmit={save}>
        <fieldset>
          <legend className="eyebrow">Tools</legend>
          {field("never_tool", "Never call", { list: "known-tool", placeholder: "A tool, or a prefix*" })}
          {field("tool", "Call this tool…", { list: "known-tool" })}
          {field("only_after", "…only after this one", { list: "known-tool" })}
        </fieldset>
        <fieldset className="budgets">
          <legend className="eyebrow">At most, in one run</legend>
          {BUDGETS.map(({ key, label }) => field(key, label, { inputMode: "decimal" }))}
        </fieldset>
        <fieldset className="scope">
          <legend className="eyebrow">Optional</legend>
          {field("agent", "Only for the agent", { list: "known-agent", placeholder: "Every agent" })}
          {field("name", "Name", { placeholder: result?.rule.name ?? "Made from the rule" })}
        </fieldset>
        {(["tool", "agent"] as const).map((name) => (
          <datalist key={name} id={`known-${name}`}>
            {facets?.[name].map(({ value, runs }) => (
              <option key={value} value={value} label={plural(runs, "run")} />
            ))}
          </datalist>
        ))}
        <section className="rule-preview answers" aria-label="Preview" aria-busy={result && preview.isPlaceholderData}>
          <p role="status" className={result ? "" : "muted"}>
            {result ? (
              <strong>
                It would flag {shareOf(result)}
                {isFiltered && ", under the page's filters"}.
              </strong>
            ) : (
              (problem ?? preview.error?.message ?? "Checking…")
            )}
          </p>
          {result && <Breaches result={result} most={3} />}
        </section>
        <Refusal error={change.error} />
        <div className="row">
          <span className="muted grow note">A run breaks the rule by breaking any part. Earlier runs count too.</span>
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" className="button primary" disabled={problem !== null || change.isPending}>
            Save
          </button>
        </div>
      </form>
    </Dialog>
  );
}
