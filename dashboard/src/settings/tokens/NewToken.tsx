import { type SubmitEvent, useState } from "react";
import { ROLES } from "../../access/roles";
import type { Answer, Role } from "../../api/types";
import { Command } from "../../connect/Command";
import { Callout, Refusal, Warnings } from "../../ui/Callout";
import { useCreateToken } from "./queries";

const LIFETIMES = { 1: "In a day", 7: "In 7 days", 30: "In 30 days", 90: "In 90 days", 365: "In a year" };

export function NewToken() {
  const [name, setName] = useState("");
  const [role, setRole] = useState<Role>("viewer");
  const [days, setDays] = useState("");
  const create = useCreateToken();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    create.mutate({ name, role, expires_in_days: Number(days) || null }, { onSuccess: () => setName("") });
  }

  return (
    <form className="panel stack" aria-label="New token" onSubmit={submit}>
      <h2>New token</h2>
      <div className="columns">
        <label className="field">
          Name
          <input
            type="text"
            placeholder="A person or a service"
            autoComplete="off"
            maxLength={100}
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        </label>
        <label className="field">
          Expires
          <select value={days} onChange={(event) => setDays(event.target.value)}>
            <option value="">Never</option>
            {Object.entries(LIFETIMES).map(([value, text]) => (
              <option key={value} value={value}>
                {text}
              </option>
            ))}
          </select>
        </label>
      </div>
      <fieldset className="explained">
        <legend>Role</legend>
        {Object.entries(ROLES).map(([each, meaning]) => (
          <label key={each}>
            <input type="radio" name="role" checked={each === role} onChange={() => setRole(each as Role)} />
            <strong>{each}</strong> <span className="muted">{meaning}</span>
          </label>
        ))}
      </fieldset>
      <Refusal error={create.error} />
      <div className="row">
        <button type="submit" className="button primary" disabled={!name.trim() || create.isPending}>
          Create the token
        </button>
      </div>
      {create.data && <Secret created={create.data} />}
    </form>
  );
}

function Secret({ created }: { created: Answer<"CreatedToken"> }) {
  return (
    <div className="stack" ref={focusCopyButton}>
      <Callout tone="success">
        <p role="status">
          Copy the {created.role} token of <bdi>{created.name}</bdi> now. It is not shown again.
        </p>
      </Callout>
      <Command code={created.token} label="Copy the token" />
      <Warnings notices={created.warnings} />
    </div>
  );
}

function focusCopyButton(secret: HTMLElement | null): void {
  secret?.querySelector("button")?.focus();
}
