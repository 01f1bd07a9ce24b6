import { Link } from "wouter";
import type { Answer } from "../../api/types";
import { Ago } from "../../ui/Ago";
import { count, oneLine, plural } from "../../ui/format";
import { runLink } from "../../ui/links";
import { Pager } from "../../ui/Pager";
import { Pending } from "../../ui/States";
import { useParams } from "../../ui/useParams";
import { useRunsLink } from "../address";
import { useCounted } from "../queries";

const PAGE_SIZE = 20;

export function ErrorGroups() {
  const query = useCounted<Answer<"ErrorGroups">>("errors", { cursor: useParams().errors_cursor, limit: PAGE_SIZE });
  const errors = query.data?.errors;
  return (
    <section className="stack error-groups" aria-label="Errors">
      <div className="row">
        <h2>Errors</h2>
        <span className="muted note">By message, with the variable parts taken out</span>
      </div>
      {!errors && <Pending query={query} />}
      {errors?.length === 0 && <p className="panel muted">No run here had an error.</p>}
      {errors && errors.length > 0 && (
        <>
          <ul className="list-panel">
            {errors.map((group) => (
              <ErrorRow key={group.message} group={group} />
            ))}
          </ul>
          <Pager noun="error" shown={errors.length} next={query.data?.next_cursor} cursorName="errors_cursor" />
        </>
      )}
    </section>
  );
}

function ErrorRow({ group }: { group: Answer<"ErrorGroup"> }) {
  const link = useRunsLink();
  const [exampleId] = group.example_run_ids;
  return (
    <li className="stack">
      <h3 className="mono">
        <Link href={link(group.filter)} title="List its runs" data-row>
          {oneLine(group.message) || "(no message)"}
        </Link>
      </h3>
      <div className="row muted note">
        <Link href={link(group.filter)} tabIndex={-1}>
          {plural(group.runs, "run")}
        </Link>
        {group.failed_runs > 0 ? (
          <Link href={link({ ...group.filter, passed: "false" })}>{count(group.failed_runs)} failed</Link>
        ) : (
          <span>none failed</span>
        )}
        {group.is_apparent && (
          <span className="tag amber" title="A tool's result reads like an error, though none was recorded">
            a guess
          </span>
        )}
        <span className="push">
          last <Ago time={group.last_at} />
        </span>
      </div>
      {exampleId && (
        <Link
          className="more clip"
          href={runLink(exampleId, group.example_step_id)}
          title={oneLine(group.example ?? "")}
        >
          Example{group.example_step_name && ` in ${oneLine(group.example_step_name)}`}
          {group.example && group.example !== group.message && (
            <span className="muted">: {oneLine(group.example)}</span>
          )}
        </Link>
      )}
    </li>
  );
}
