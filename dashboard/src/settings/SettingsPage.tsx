import "./settings.css";
import { useEffect } from "react";
import { useServerInfo, useSettings } from "../api/queries";
import type { SettingsView } from "../api/types";
import { Connect } from "../connect/Connect";
import { Pending } from "../ui/States";
import { useTitle } from "../ui/useTitle";
import { Health } from "./Health";
import { IngestToken } from "./IngestToken";
import { ModelForm } from "./ModelForm";
import { Prices } from "./Prices";
import { Reindex } from "./Reindex";
import { WebhookForm } from "./WebhookForm";

export function SettingsPage() {
  const settings = useSettings();
  useTitle("Settings");
  return settings.data ? <Sections settings={settings.data} /> : <Pending query={settings} />;
}

function Sections({ settings }: { settings: SettingsView }) {
  const server = useServerInfo().data;
  const adminTokenRequired = server?.admin_token_required ?? false;
  const sections = {
    Connect: (
      <section className="panel stack">
        <h2>Connect an agent</h2>
        <Connect />
      </section>
    ),
    Health: <Health />,
    Token: <IngestToken token={settings.ingest_token} adminTokenRequired={adminTokenRequired} />,
    Prices: <Prices prices={settings.prices} />,
    Model: <ModelForm settings={settings} />,
    Webhook: <WebhookForm settings={settings} />,
    Index: <Reindex />,
  };

  // The browser looked for the address's section before it was drawn.
  useEffect(() => {
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }, []);

  return (
    <div className="page narrow settings">
      <div className="row">
        <h1 className="page-title grow">Settings</h1>
        <nav className="row roomy" aria-label="Sections">
          {Object.keys(sections).map((name) => (
            <a key={name} href={`#${name.toLowerCase()}`}>
              {name}
            </a>
          ))}
        </nav>
      </div>
      {Object.entries(sections).map(([name, section]) => (
        <div key={name} id={name.toLowerCase()}>
          {section}
        </div>
      ))}
      {server && <p className="muted">Agent Debugger {server.version}</p>}
    </div>
  );
}
