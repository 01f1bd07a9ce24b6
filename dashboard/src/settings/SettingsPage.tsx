import "./contents.css";
import "./settings.css";
import { Activity, type ReactNode, useEffect, useState } from "react";
import { useLocationProperty } from "wouter/use-browser-location";
import { Needs } from "../access/Needs";
import { useMay } from "../access/roles";
import { useServerInfo, useSettings } from "../api/queries";
import { Pending } from "../ui/States";
import { useTitle } from "../ui/useTitle";
import { Health } from "./Health";
import { ConnectPanel, GROUPS, type Section } from "./sections";

export function SettingsPage() {
  useTitle("Settings");
  return useMay("admin") ? <ForAdmins /> : <ForOthers />;
}

function ForAdmins() {
  const query = useSettings();
  const wanted = useLocationProperty(() => location.hash.slice(1));
  const groups = Object.values(GROUPS);
  const shown = groups.find((sections) => sections.some(({ id }) => id === wanted)) ?? groups[0] ?? [];
  const settings = query.data;
  const isDrawn = settings !== undefined;

  // The browser looked for the address's section before it was drawn.
  useEffect(() => {
    if (isDrawn) document.getElementById(wanted)?.scrollIntoView();
  }, [wanted, isDrawn]);

  if (!settings) return <Pending query={query} />;
  return (
    <div className="page settings with-contents">
      <Contents shown={shown} wanted={wanted} />
      {Object.entries(GROUPS).map(([group, sections]) => (
        <KeptOnceShown key={group} isShown={sections === shown}>
          <div className="sections">
            {sections.map(({ id, Panel }) => (
              <div key={id} id={id}>
                <Panel settings={settings} />
              </div>
            ))}
            <Version />
          </div>
        </KeptOnceShown>
      ))}
    </div>
  );
}

/** So that what was typed and not yet saved outlasts a look at another group. */
function KeptOnceShown({ isShown, children }: { isShown: boolean; children: ReactNode }) {
  const [wasShown, setWasShown] = useState(isShown);
  if (isShown && !wasShown) setWasShown(true);
  return wasShown && <Activity mode={isShown ? "visible" : "hidden"}>{children}</Activity>;
}

function Contents({ shown, wanted }: { shown: Section[]; wanted: string }) {
  return (
    <nav className="contents" aria-label="Sections">
      <h1>Settings</h1>
      {Object.entries(GROUPS).map(([group, sections]) => (
        <div key={group} className={sections === shown ? "shown" : undefined}>
          <a className="group" href={`#${sections[0]?.id}`} aria-current={sections === shown ? "page" : undefined}>
            {group}
          </a>
          {sections.map(({ id, name }) => (
            <a key={id} href={`#${id}`} aria-current={id === wanted ? "location" : undefined}>
              {name}
            </a>
          ))}
        </div>
      ))}
    </nav>
  );
}

function ForOthers() {
  return (
    <div className="page narrow settings">
      <h1>Settings</h1>
      <Needs permission="admin" to="see and change the settings" />
      {useMay("ingest") && <ConnectPanel />}
      <Health />
      <Version />
    </div>
  );
}

function Version() {
  const server = useServerInfo().data;
  return server && <p className="muted">Agent Debugger {server.version}</p>;
}
