import { useEffect, useMemo, useRef } from "react";
import { asText } from "../../api/json";
import { stepPath } from "../../api/queries";
import type { Run } from "../../api/types";
import { Callout, Warnings } from "../../ui/Callout";
import { oneLine } from "../../ui/format";
import { setParams, useParams } from "../../ui/useParams";
import { type Fields, type Fork, useEstimate } from "../queries";
import { EditList } from "../result/EditList";
import { CheckFields } from "../trial/CheckFields";
import { Launch } from "../trial/Launch";
import { NumberField, Options, ServedModel } from "../trial/Options";
import { BLANK_TRIAL, checkOf, requestOf, type Trial, trialOf } from "../trial/trial";
import { keep, kept, useKept } from "../useKept";
import { Conversation } from "./Conversation";
import { editsOf, toolsOf } from "./edits";
import { BLANK_FORM, type Form, type Subject } from "./form";
import { PartField } from "./PartField";
import { Reply } from "./Reply";
import { ToolEditors } from "./ToolEditors";

type Filled = { form: Form; trial: Trial };
type Props = { run: Run; subject: Subject; earlier?: Fork };

const BLANK = { form: BLANK_FORM, trial: BLANK_TRIAL };

export function Editor({ run, subject, earlier }: Props) {
  const { draft, stepId, unread } = subject;
  const params = useParams();
  const key = `fork of ${stepId}`;
  const [filled, fill] = useKept<Filled>(key, (saved) =>
    withCourse(earlier ? again(earlier, Number(params.arm ?? 0), subject) : (saved ?? BLANK), params),
  );
  // They have gone into the form. A reload must not put them there again, over what was typed since.
  useEffect(() => setParams({ from: null, arm: null, force: null, alternative: null }), []);

  const { form, trial } = filled;
  const tools = useMemo(() => toolsOf(form, draft), [form, draft]);
  const { edits, problem } = useMemo(() => attempt(form, subject), [form, subject]);
  const request = useMemo(
    () => edits && { ...requestOf(trial, tools), control: trial.control, edits },
    [edits, trial, tools],
  );
  const path = `${stepPath(stepId)}/fork`;
  const estimate = useEstimate(path, request);
  const warnings = useRef(draft.warnings);
  warnings.current = estimate.data?.warnings ?? warnings.current;

  const editing = { form, onChange: (changes: Partial<Form>) => fill({ form: { ...form, ...changes } }) };
  const trying = { trial, onChange: (changes: Partial<Trial>) => fill({ trial: { ...trial, ...changes } }) };
  const isEdited = !edits || Object.keys(edits).length > 0;

  function onStarted(forkId: string) {
    keep(`fork ${forkId}`, filled);
    keep(key, { form: BLANK_FORM, trial });
    // So that the Back button leads to these edits.
    setParams({ from: forkId });
  }

  return (
    <div className="fork-columns">
      <div className="stack roomy">
        <Warnings notices={warnings.current} />
        {form.inherited && edits ? (
          <section className="panel stack" aria-label="Edits">
            <h2 className="eyebrow">The edits of the earlier fork</h2>
            <EditList edits={edits} draft={draft} />
            <p className="muted">They are sent as they are. To write others, choose “Undo all”.</p>
          </section>
        ) : (
          <>
            {unread && (
              <Callout tone="info">
                <p>
                  No model call was given this result, so the fork starts at the call before it. Your result is used if
                  the model makes the same tool call again.
                </p>
                <PartField
                  {...editing}
                  name={unread.stepId}
                  label={`Result of ${unread.name}`}
                  caption={`Result of ${unread.name}`}
                  recorded={asText(unread.response, 2)}
                  wasError={unread.isError}
                  isFocused
                />
              </Callout>
            )}
            <Conversation subject={subject} {...editing} />
            <Reply draft={draft} tools={tools} {...editing} />
            <ToolEditors draft={draft} {...editing} />
          </>
        )}
      </div>
      <aside className="panel trial" aria-label="How it is run">
        <div className="stack trial-form">
          <div>
            <div className="row edits-title">
              <h2 className="eyebrow grow">Edits</h2>
              {isEdited && (
                <button type="button" className="button small" onClick={() => fill({ form: BLANK_FORM })}>
                  Undo all
                </button>
              )}
            </div>
            <p className={isEdited ? "text" : "muted"}>
              {isEdited ? oneLine(estimate.data?.arms[0]?.label ?? "…") : "None yet: the call is sent as recorded."}
            </p>
          </div>
          <div className="trial-fields">
            <NumberField name="samples" usual={1} {...trying} />
            <label className="check">
              <input
                type="checkbox"
                checked={trial.control}
                onChange={() => trying.onChange({ control: !trial.control })}
              />
              And as many unedited controls
            </label>
            {checkOf(trial, tools) && !(trial.control && Number(trial.samples) >= 5) && (
              <button type="button" className="more" onClick={() => trying.onChange({ samples: "20", control: true })}>
                Measure the effect: 20 samples, 20 controls
              </button>
            )}
            <ServedModel recorded={draft.model} {...trying} />
          </div>
          <CheckFields tools={tools} otherNames={run.tools} {...trying} />
          <Options runId={run.id} {...trying} />
        </div>
        <Launch action="Fork" {...{ path, request, problem, estimate, onStarted }} />
      </aside>
    </div>
  );
}

function attempt(form: Form, subject: Subject): { edits: Fields | null; problem: Error | null } {
  try {
    return { edits: editsOf(form, subject), problem: null };
  } catch (error) {
    return { edits: null, problem: error as Error };
  }
}

/** The form that made a fork, if this tab has it and it fits. Otherwise the fork's edits, as they were sent. */
function again(fork: Fork, arm: number, subject: Subject): Filled {
  const saved = kept<Filled>(`fork ${fork.id}`);
  const edits = fork.arms[arm]?.edits ?? {};
  const isOfUnread = JSON.stringify(edits.tool_results ?? []).includes('"step_id":"');
  if (saved && !fork.blame && (subject.unread || !isOfUnread)) return saved;
  const inherited = Object.keys(edits).length > 0 ? JSON.stringify(edits) : null;
  const trial = fork.blame
    ? { ...BLANK_TRIAL, model: trialOf(fork).model, results_from: [fork.blame.passing_run_id] }
    : (saved?.trial ?? trialOf(fork));
  return { form: { ...BLANK_FORM, inherited }, trial };
}

function withCourse(filled: Filled, { force, alternative }: Record<string, string | undefined>): Filled {
  if (!force && !alternative) return filled;
  const course = { forcedTool: force ?? "", forcedArguments: {}, alternative: force ? null : Number(alternative) };
  return { ...filled, form: { ...filled.form, ...course, inherited: null } };
}
