import "./app.css";
import { lazy, Suspense, useState } from "react";
import { Route, Switch, useLocation } from "wouter";
import { PageNeeds } from "../access/Needs";
import { SignedIn } from "../access/roles";
import { SignIn } from "../access/SignIn";
import { useSession } from "../api/queries";
import { DiffPage } from "../diff/DiffPage";
import { EntityPage } from "../entities/EntityPage";
import { Importer } from "../import/Importer";
import { RecentPage } from "../narration/RecentPage";
import { SideBySidePage } from "../pair/SideBySidePage";
import { ReviewPage } from "../review/ReviewPage";
import { RunPage } from "../run/RunPage";
import { RunsPage } from "../runs/RunsPage";
import { SearchPage } from "../search/SearchPage";
import { SessionPage } from "../sessions/SessionPage";
import { SessionsPage } from "../sessions/SessionsPage";
import { SettingsPage } from "../settings/SettingsPage";
import { CrashGuard } from "../ui/CrashGuard";
import { BackToRuns, Empty, Pending } from "../ui/States";
import { Header } from "./Header";

const AuditPage = lazy(() => import("../audit/AuditPage"));
const BlamePage = lazy(() => import("../forks/blame/BlamePage"));
const EditorPage = lazy(() => import("../forks/editor/EditorPage"));
const ForkPage = lazy(() => import("../forks/result/ForkPage"));
const StatsPage = lazy(() => import("../insights/stats/StatsPage"));
const ComparePage = lazy(() => import("../insights/stats/ComparePage"));
const BatchesPage = lazy(() => import("../insights/batches/BatchesPage"));
const PatternsPage = lazy(() => import("../insights/patterns/PatternsPage"));
const RulesPage = lazy(() => import("../insights/rules/RulesPage"));

export function App() {
  const session = useSession();
  const [wasSignedIn, setWasSignedIn] = useState(false);
  if (!session.data) return <Pending query={session} />;
  if (!session.data.signed_in) return <SignIn hasEnded={wasSignedIn} />;
  if (session.data.token_required && !wasSignedIn) setWasSignedIn(true);
  return (
    <SignedIn value={session.data}>
      <Pages />
    </SignedIn>
  );
}

function Pages() {
  const [path] = useLocation();
  return (
    <Importer>
      <Header />
      <main key={path}>
        <CrashGuard>
          <Suspense>
            <Switch>
              <Route path="/" component={RunsPage} />
              <Route path="/runs" component={RunsPage} />
              <Route path="/runs/:id">{({ id }) => <RunPage id={id} />}</Route>
              <Route path="/sessions" component={SessionsPage} />
              <Route path="/session" component={SessionPage} />
              <Route path="/diff" component={DiffPage} />
              <Route path="/fork">
                <PageNeeds permission="edit" to="fork a run">
                  <EditorPage />
                </PageNeeds>
              </Route>
              <Route path="/forks/:id">{({ id }) => <ForkPage id={id} />}</Route>
              <Route path="/blame">
                <PageNeeds permission="edit" to="test the blame">
                  <BlamePage />
                </PageNeeds>
              </Route>
              <Route path="/stats" component={StatsPage} />
              <Route path="/stats/compare" component={ComparePage} />
              <Route path="/batches" component={BatchesPage} />
              <Route path="/patterns" component={PatternsPage} />
              <Route path="/rules" component={RulesPage} />
              <Route path="/side-by-side" component={SideBySidePage} />
              <Route path="/entity" component={EntityPage} />
              <Route path="/recent" component={RecentPage} />
              <Route path="/review" component={ReviewPage} />
              <Route path="/search" component={SearchPage} />
              <Route path="/audit">
                <PageNeeds permission="admin" to="read the audit trail">
                  <AuditPage />
                </PageNeeds>
              </Route>
              <Route path="/settings" component={SettingsPage} />
              <Route>
                <Empty icon="search" title="There is no page at this address">
                  <BackToRuns />
                </Empty>
              </Route>
            </Switch>
          </Suspense>
        </CrashGuard>
      </main>
    </Importer>
  );
}
