import "../../app/app.css";
import "./viewer.css";
import { useState } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import { KeyHelp } from "../../app/KeyHelp";
import { toggleTheme } from "../../app/theme";
import { DiffPage } from "../../diff/DiffPage";
import { EntityPage } from "../../entities/EntityPage";
import icon from "../../icon.svg";
import { SideBySidePage } from "../../pair/SideBySidePage";
import { RunPage } from "../../run/RunPage";
import { SessionPage } from "../../sessions/SessionPage";
import { CrashGuard } from "../../ui/CrashGuard";
import { Icon } from "../../ui/Icon";
import { IconButton } from "../../ui/IconButton";
import { useKeys } from "../../ui/useKeys";
import { ContentsPage } from "./ContentsPage";
import type { Index } from "./files";
import { openingLink } from "./links";

export function Viewer({ index }: { index: Index }) {
  const [path] = useLocation();
  return (
    <>
      <Header index={index} />
      <main key={path}>
        <CrashGuard>
          <Switch>
            <Route path="/runs/:id">{({ id }) => <RunPage id={id} />}</Route>
            <Route path="/session" component={SessionPage} />
            <Route path="/diff" component={DiffPage} />
            <Route path="/side-by-side" component={SideBySidePage} />
            <Route path="/entity" component={EntityPage} />
            <Route>
              <ContentsPage index={index} isWanted={path === "/"} />
            </Route>
          </Switch>
        </CrashGuard>
      </main>
    </>
  );
}

function Header({ index }: { index: Index }) {
  const [, navigate] = useLocation();
  const [helping, setHelping] = useState(false);
  useKeys({ "?": () => setHelping(true), t: toggleTheme, g: () => navigate("/") });
  const [scope, ...gaps] = index.cannot_show;
  return (
    <header className="top recording-top">
      <nav aria-label="Main">
        <Link href={openingLink(index)} className="brand">
          <img src={icon} alt="" />
          <span className="clip">{index.title}</span>
        </Link>
        <span className="tag">Recording</span>
      </nav>
      <p className="muted clip grow" title={scope?.message}>
        {scope?.message}
      </p>
      <div className="row">
        <Link href="/" className="button quiet" title="Its runs, and what it cannot show (g)">
          <Icon name={gaps.length ? "warning" : "info"} />
          {gaps.length ? `What it cannot show (${gaps.length})` : "About this recording"}
        </Link>
        <IconButton icon="keys" label="Keys" shortcut="?" onClick={() => setHelping(true)} />
        <IconButton icon="theme" label="Switch between light and dark" shortcut="t" onClick={toggleTheme} />
      </div>
      {helping && <KeyHelp onClose={() => setHelping(false)} />}
    </header>
  );
}
