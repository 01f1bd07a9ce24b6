import "./rules.css";
import { useState } from "react";
import { Link } from "wouter";
import { Needs } from "../../access/Needs";
import { useMay } from "../../access/roles";
import type { Answer } from "../../api/types";
import { Refusal, Stale } from "../../ui/Callout";
import { Confirm } from "../../ui/Confirm";
import { pressInFocusedRow } from "../../ui/focusRow";
import { count, plural } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { IconButton } from "../../ui/IconButton";
import { Empty, Pending } from "../../ui/States";
import { useKeys } from "../../ui/useKeys";
import { setParams, useParams } from "../../ui/useParams";
import { useRunsLink } from "../address";
import { Frame } from "../Frame";
import { useCounted } from "../queries";
import { Breaches, shareOf } from "./Breaches";
import { useChangeRule } from "./queries";
import { RuleEditor } from "./RuleEditor";
import { demandsOf } from "./rule";

const NEW = "new";

export default function RulesPage() {
  const { edit } = useParams();
  const link = useRunsLink();
  const query = useCounted<Answer<"CheckReport">>("check");
  const unusual = useCounted<Answer<"Stats">>("stats", { flagged: "unusual", rule: null }).data?.total.runs;
  const mayChange = useMay("admin");
  const add = () => mayChange && setParams({ edit: NEW });
  useKeys({ n: add, e: () => pressInFocusedRow(".edit") });

  const report = query.data;
  if (!report) {
    return (
      <Frame title="Rules">
        <Pending query={query} />
      </Frame>
    );
  }
  const edited = report.results[Number(edit) - 1]?.rule;
  return (
    <Frame title="Rules" isBehind={query.isPlaceholderData}>
      <Stale error={query.error} />
      <div className="row">
        <p className="grow">
          {report.results.length > 0 && (
            <>
              <Link href={link({ flagged: "breach", rule: null })}>
                {count(report.breaching_runs)} of {plural(report.runs, "run")}
              </Link>{" "}
              {report.breaching_runs === 1 ? "breaks" : "break"} a rule.{" "}
            </>
          )}
          {Boolean(unusual) && (
            <span className="muted">
              By a heuristic, <Link href={link({ flagged: "unusual", rule: null })}>{plural(unusual ?? 0, "run")}</Link>{" "}
              {unusual === 1 ? "is unusual for its" : "are unusual for their"} agent.
            </span>
          )}
        </p>
        <Needs permission="admin" to="change the rules">
          <button type="button" className="button primary" title="n" onClick={add}>
            <Icon name="plus" /> New rule
          </button>
        </Needs>
      </div>
      {report.results.length === 0 ? (
        <Empty icon="check" title="No rules yet">
          <p>
            A rule forbids a tool, allows one only after another, or sets a budget. Every run that breaks it is flagged,
            earlier ones too.
          </p>
        </Empty>
      ) : (
        <>
          <ul className="list-panel" aria-label="Rules">
            {report.results.map((result, place) => (
              <RuleRow key={result.rule.name} result={result} onEdit={() => setParams({ edit: place + 1 })} />
            ))}
          </ul>
          <p className="muted note">
            In CI, <code>agent-debugger check</code> fails when a run breaks a rule.
          </p>
        </>
      )}
      {mayChange && (edit === NEW || edited) && <RuleEditor saved={edited} onClose={() => setParams({ edit: null })} />}
    </Frame>
  );
}

function RuleRow({ result, onEdit }: { result: Answer<"RuleResult">; onEdit: () => void }) {
  const { rule, breaches, runs } = result;
  const its = useRunsLink()({ rule: rule.name, flagged: null });
  const [isDeleting, setDeleting] = useState(false);
  const mayChange = useMay("admin");
  const change = useChangeRule(rule.name, () => setDeleting(false));
  return (
    <li className="rule">
      <div>
        <h3>
          <Link href={its} title="List the runs that break it" data-row>
            {rule.name}
          </Link>
        </h3>
        <p className="muted note text">
          For {rule.agent ?? "every agent"}: {demandsOf(rule).join(", and ")}.
        </p>
      </div>
      <div>
        <Link className={`status ${breaches ? "failed" : runs ? "completed" : ""}`} href={its} tabIndex={-1}>
          <Icon name={breaches ? "failed" : runs ? "completed" : "incomplete"} />
          {runs ? `Broken by ${shareOf(result)}` : "It applies to no run here"}
        </Link>
        <Breaches result={result} most={3} />
      </div>
      {mayChange && (
        <div className="row">
          <button type="button" className="button edit" title="e" onClick={onEdit}>
            Edit
          </button>
          <IconButton icon="trash" label="Delete this rule" onClick={() => setDeleting(true)} />
        </div>
      )}
      {isDeleting && (
        <Confirm
          title="Delete this rule?"
          action="Delete"
          onConfirm={() => change.mutate(null)}
          onClose={() => setDeleting(false)}
        >
          <p>“{rule.name}” will no longer flag any run.</p>
          <Refusal error={change.error} />
        </Confirm>
      )}
    </li>
  );
}
