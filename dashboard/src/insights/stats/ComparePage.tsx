import "./compare.css";
import { Link } from "wouter";
import { withParams } from "../../api/client";
import type { Answer } from "../../api/types";
import { LongText } from "../../payload/LongText";
import { WordDiff } from "../../payload/WordDiff";
import { Stale } from "../../ui/Callout";
import { stepLink } from "../../ui/links";
import { useParams } from "../../ui/useParams";
import { useFilters } from "../address";
import { GroupBy, PairChooser } from "../Choosers";
import { Frame } from "../Frame";
import { Assumed, NoComparison } from "../Notes";
import { useCounted, useStats } from "../queries";
import { Differences } from "./Differences";
import { groupName } from "./figures";

type Comparison = Answer<"GroupComparison">;

export default function ComparePage() {
  const { group_by = "prompt_version", a, b } = useParams();
  const groups = useStats(group_by).data?.groups ?? [];
  const query = useCounted<Comparison>("stats/compare", { group_by, a, b });
  const found = query.data;
  const allGroups = withParams("/stats", { ...useFilters(), group_by });
  return (
    <Frame title="Compare" isBehind={query.isPlaceholderData}>
      <div className="row wrap">
        <GroupBy label="Group by" value={group_by} />
        <PairChooser groups={groups} a={a ?? found?.a.key} b={b ?? found?.b.key} />
        <Link className="button quiet push" href={allGroups}>
          All groups
        </Link>
      </div>
      {found ? (
        <>
          <Stale error={query.error} />
          <div className="stack">
            <Differences {...found} />
            <p className="muted note">
              {found.warnings.map(({ message }) => `${message} `)}
              The 95% intervals make no allowance for the number of figures.{" "}
              {[found.a, found.b].map(({ key, filter, assumed_successes }, side) => (
                <span key={key}>
                  {assumed_successes > 0 && `In ${"AB"[side]}, `}
                  <Assumed runs={assumed_successes} among={filter} />
                </span>
              ))}
            </p>
          </div>
          <Prompts {...found} />
        </>
      ) : (
        <NoComparison query={query} />
      )}
    </Frame>
  );
}

function Prompts({ a, b, a_prompt, b_prompt }: Comparison) {
  if (!a_prompt && !b_prompt) return <p className="muted note">Their latest runs have no recorded system prompt.</p>;
  const differ = a_prompt && b_prompt && a_prompt.text !== b_prompt.text;
  const sides = [
    { name: "A", show: "before", group: a, prompt: a_prompt },
    { name: "B", show: "after", group: b, prompt: b_prompt },
  ] as const;
  return (
    <section className="stack" aria-label="System prompts">
      <div className="row">
        <h2>System prompts</h2>
        {a_prompt?.text === b_prompt?.text && <span className="tag">the same</span>}
        <span className="muted note">Each is that of its group's latest run.</span>
      </div>
      <div className="columns">
        {sides.map(({ name, show, group, prompt }) => (
          <article key={name} className="panel stack">
            <div className="row">
              <h3 className="clip grow side-name">
                <span className="tag">{name}</span> {groupName(group.key)}
              </h3>
              {prompt && (
                <Link className="more" href={stepLink(prompt.step_id)}>
                  Open the call
                </Link>
              )}
            </div>
            {differ && <WordDiff before={a_prompt.text} after={b_prompt.text} show={show} />}
            {!differ && prompt && <LongText text={prompt.text} limit={400} />}
            {!prompt && <p className="muted">None was recorded.</p>}
          </article>
        ))}
      </div>
    </section>
  );
}
