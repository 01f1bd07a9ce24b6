type Props<Value> = {
  label: string;
  tabs: [value: Value, text: string, hint: string][];
  value: Value;
  onChange: (value: Value) => void;
};

/** What a pane shows. A click leaves the focus where it is, so that the space bar still plays. */
export function Tabs<Value extends string>({ label, tabs, value, onChange }: Props<Value>) {
  return (
    <fieldset className="tab-strip" aria-label={label}>
      {tabs.map(([tab, text, hint]) => (
        <button
          key={tab}
          type="button"
          aria-pressed={tab === value}
          title={hint}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onChange(tab)}
        >
          {text}
        </button>
      ))}
    </fieldset>
  );
}
