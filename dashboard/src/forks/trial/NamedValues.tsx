import { type KeyboardEvent, useId } from "react";
import type { Texts } from "../values";

type Props = {
  noun: string;
  names: string[];
  texts: Texts;
  /** With these, a value that differs is marked and can be put back. */
  recorded?: Texts;
  placeholder: string;
  onChange: (texts: Texts) => void;
};

/** A field for each name, and one that adds a name. */
export function NamedValues({ noun, names, texts, recorded, placeholder, onChange }: Props) {
  const id = useId();
  const all = [...new Set([...names, ...Object.keys(texts)])];
  const set = (name: string, text: string) => onChange({ ...texts, [name]: text });

  function add(input: HTMLInputElement) {
    const name = input.value.trim();
    if (name && !all.includes(name)) set(name, "");
    input.value = "";
    if (name) requestAnimationFrame(() => document.getElementById(id + name)?.focus());
  }

  return (
    <div className="named-values">
      {all.map((name) => {
        const before = recorded?.[name] ?? "";
        const isEdited = recorded && (texts[name] ?? before) !== before;
        return (
          <div key={name} className={isEdited ? "edited" : undefined}>
            <label className="mono clip" htmlFor={id + name} title={name}>
              {name}
            </label>
            <input
              id={id + name}
              type="text"
              value={texts[name] ?? before}
              placeholder={placeholder}
              onChange={(event) => set(name, event.target.value)}
            />
            {isEdited && (
              <button type="button" className="button small" onClick={() => set(name, before)}>
                Undo
              </button>
            )}
          </div>
        );
      })}
      <input
        type="text"
        className="another"
        aria-label={`Name of another ${noun}`}
        placeholder={`+ another ${noun}`}
        onBlur={(event) => add(event.target)}
        onKeyDown={(event: KeyboardEvent<HTMLInputElement>) => event.key === "Enter" && add(event.currentTarget)}
      />
    </div>
  );
}
