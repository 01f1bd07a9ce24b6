import { useLocation } from "wouter";
import { withParams } from "../../api/client";
import { Stale } from "../../ui/Callout";
import { Choice } from "../../ui/Choice";
import { Icon } from "../../ui/Icon";
import { Pending } from "../../ui/States";
import { useKeys } from "../../ui/useKeys";
import { setParams, useParams } from "../../ui/useParams";
import { useFilters } from "../address";
import { GroupBy, UNGROUPED } from "../Choosers";
import { Frame } from "../Frame";
import { Assumed, NoRuns } from "../Notes";
import { useCounted, useStats } from "../queries";
import { callFigures, runFigures } from "./figures";
import { GroupTable } from "./GroupTable";
import { Headlines } from "./Headlines";
import { OverTime } from "./OverTime";
import type { History } from "./plot";

export default function StatsPage() {
  const params = useParams();
  const chosen = params.group_by ?? (params.agent ? UNGROUPED : "agent");
  const groupBy = chosen === UNGROUPED ? undefined : chosen;
  // A line for each day would be a single point.
  const canSplit = groupBy !== undefined && groupBy !== "day" && groupBy !== "hour";
  const lines = params.lines ?? (params.group_by ? "groups" : "all");
  const linesBy = canSplit && lines === "groups" ? groupBy : undefined;
  const query = useStats(groupBy);
  const history = useCounted<History>("stats/history", { group_by: linesBy });
  const stats = query.data;

  if (!stats?.total.runs) {
    return (
      <Frame title="Statistics">{stats && !query.isPlaceholderData ? <NoRuns /> : <Pending query={query} />}</Frame>
    );
  }
  const ofRuns = runFigures(stats.total);
  const ofCalls = callFigures(stats.groups);
  const showsCalls = ofCalls.length > 0 && params.of !== "runs";
  return (
    <Frame title="Statistics" isBehind={query.isPlaceholderData || history.isPlaceholderData}>
      <Stale error={query.error} />
      <div className="stack">
        <Headlines total={stats.total} />
        {stats.assumed_successes > 0 && (
          <p className="muted note">
            <Assumed runs={stats.assumed_successes} />
          </p>
        )}
      </div>
      <section className="stack" aria-label="By group">
        <div className="row wrap">
          <GroupBy label="Group by" value={chosen} offersNone />
          {ofCalls.length > 0 && (
            <Choice
              label="Figures of"
              options={[
                ["", "Its own calls"],
                ["runs", "The runs that used it"],
              ]}
              value={showsCalls ? "" : "runs"}
              onChange={(of) => setParams({ of, sort: null, order: null })}
            />
          )}
          {groupBy && stats.groups.filter(({ key }) => key).length > 1 && <CompareButton groupBy={groupBy} />}
        </div>
        {stats.group_by && (
          <GroupTable
            stats={stats}
            figures={showsCalls ? ofCalls : ofRuns}
            charted={(linesBy && history.data?.series.map(({ key }) => key)) || []}
          />
        )}
      </section>
      {history.data ? (
        <OverTime history={history.data} figures={ofRuns} groupCount={linesBy ? stats.group_count : undefined}>
          {canSplit && (
            <Choice
              label="Lines"
              options={[
                ["all", "Together"],
                ["groups", "By group"],
              ]}
              value={lines}
              onChange={(lines) => setParams({ lines })}
            />
          )}
        </OverTime>
      ) : (
        <Pending query={history} />
      )}
    </Frame>
  );
}

function CompareButton({ groupBy }: { groupBy: string }) {
  const { a, b } = useParams();
  const [, navigate] = useLocation();
  const filters = useFilters();
  const compare = () => navigate(withParams("/stats/compare", { ...filters, group_by: groupBy, a, b }));
  useKeys({ c: compare, Escape: () => setParams({ a: null, b: null }) });
  return (
    <button type="button" className={`button push ${a && b ? "primary" : ""}`} title="c" onClick={compare}>
      <Icon name="compare" /> {a && b ? "Compare the two picked" : "Compare two groups"}
    </button>
  );
}
