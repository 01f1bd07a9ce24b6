/** What Settings holds. One group is shown at a time, and the address names a section after its `#`. */

import type { ComponentType } from "react";
import type { SettingsView } from "../api/types";
import { Connect } from "../connect/Connect";
import { Backup } from "./Backup";
import { Erasure } from "./Erasure";
import { Health } from "./Health";
import { IngestToken } from "./IngestToken";
import { ModelForm } from "./ModelForm";
import { Prices } from "./Prices";
import { Reindex } from "./Reindex";
import { Redaction } from "./redaction/Redaction";
import { Retention } from "./retention/Retention";
import { NewToken } from "./tokens/NewToken";
import { Tokens } from "./tokens/Tokens";
import { WebhookForm } from "./WebhookForm";

export type Section = { id: string; name: string; Panel: ComponentType<{ settings: SettingsView }> };

export const GROUPS: Record<string, Section[]> = {
  General: [
    { id: "connect", name: "Connect", Panel: ConnectPanel },
    { id: "health", name: "Health", Panel: Health },
    { id: "token", name: "Ingest token", Panel: IngestToken },
    { id: "prices", name: "Prices", Panel: Prices },
    { id: "model", name: "Model", Panel: ModelForm },
    { id: "webhook", name: "Tool webhook", Panel: WebhookForm },
    { id: "index", name: "Index", Panel: Reindex },
  ],
  Team: [
    { id: "tokens", name: "Tokens", Panel: Tokens },
    { id: "new-token", name: "New token", Panel: NewToken },
  ],
  Data: [
    { id: "redaction", name: "Redaction", Panel: Redaction },
    { id: "retention", name: "Retention", Panel: Retention },
    { id: "erasure", name: "Erasure", Panel: Erasure },
    { id: "backup", name: "Backup", Panel: Backup },
  ],
};

export function ConnectPanel() {
  return (
    <section className="panel stack">
      <h2>Connect an agent</h2>
      <Connect />
    </section>
  );
}
