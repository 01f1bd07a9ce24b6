import { type SubmitEvent, useState } from "react";
import type { SettingsView } from "../api/types";
import { Refusal } from "../ui/Callout";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { blankRow, type PriceRow, RATES, rowsOf, tableOf } from "./priceRows";
import { useSaveSettings } from "./saving";

export function Prices({ settings }: { settings: SettingsView }) {
  const [draft, setDraft] = useState<PriceRow[] | null>(null);
  const [mistake, setMistake] = useState<Error | null>(null);
  const save = useSaveSettings();
  const rows = draft ?? rowsOf(settings.prices);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    setMistake(null);
    try {
      save.mutate({ prices: tableOf(rows) }, { onSuccess: () => setDraft(null) });
    } catch (error) {
      setMistake(error as Error);
    }
  }

  return (
    <form className="panel stack" aria-label="Prices" onSubmit={submit}>
      <h2>Prices</h2>
      <p className="muted">
        US dollars for a million tokens. Yours win over the bundled prices, and give a cost to models that have none. A
        name that ends in <code>*</code> stands for every model that starts so.
      </p>
      {rows.length > 0 && <PriceTable rows={rows} onChange={setDraft} />}
      <Refusal error={mistake ?? save.error} />
      <div className="row">
        {(draft || rows.length > 0) && (
          <button type="submit" className="button primary" disabled={!draft || save.isPending}>
            Save prices
          </button>
        )}
        <button type="button" className="button" onClick={() => setDraft([...rows, blankRow(rows)])}>
          <Icon name="plus" /> Add a price
        </button>
        <span className="muted" role="status">
          {save.isSuccess && !draft && "Saved. Earlier runs are repriced in the background."}
        </span>
      </div>
    </form>
  );
}

function PriceTable({ rows, onChange }: { rows: PriceRow[]; onChange: (rows: PriceRow[]) => void }) {
  return (
    <table className="prices">
      <thead>
        <tr>
          <th>Model</th>
          {RATES.map(({ name, label }) => (
            <th key={name} className="number">
              {label}
            </th>
          ))}
          <td />
        </tr>
      </thead>
      <tbody>
        {rows.map((row, position) => (
          <tr key={row.key}>
            <td>
              <input
                type="text"
                aria-label="Priced model"
                placeholder="my-model or my-*"
                spellCheck={false}
                ref={focusIfBlank}
                value={row.model}
                onChange={({ target }) => onChange(rows.with(position, { ...row, model: target.value }))}
              />
            </td>
            {RATES.map(({ name, label, required }) => (
              <td key={name}>
                <input
                  type="text"
                  inputMode="decimal"
                  aria-label={label}
                  placeholder={required ? "" : "as input"}
                  value={row[name]}
                  onChange={({ target }) => onChange(rows.with(position, { ...row, [name]: target.value }))}
                />
              </td>
            ))}
            <td>
              <IconButton
                icon="trash"
                label="Remove this price"
                onClick={() => onChange(rows.toSpliced(position, 1))}
              />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function focusIfBlank(input: HTMLInputElement | null): void {
  if (input?.value === "") input.focus();
}
