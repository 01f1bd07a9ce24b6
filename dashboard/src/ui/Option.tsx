import type { ReactNode } from "react";

type Props = { name: string; isOn: boolean; onChange: (isOn: boolean) => void; children: ReactNode };

/** A checkbox, with a line below its name on what it does. */
export function Option({ name, isOn, onChange, children }: Props) {
  return (
    <label className="described">
      <input type="checkbox" checked={isOn} onChange={() => onChange(!isOn)} />
      <span>
        <strong>{name}</strong> <span className="muted">{children}</span>
      </span>
    </label>
  );
}
