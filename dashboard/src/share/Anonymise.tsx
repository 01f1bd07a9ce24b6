export function Anonymise({ isOn, onChange }: { isOn: boolean; onChange: (isOn: boolean) => void }) {
  return (
    <label className="anonymise">
      <input type="checkbox" checked={isOn} onChange={() => onChange(!isOn)} />
      <span>
        <strong>Anonymise</strong>{" "}
        <span className="muted">
          Replaces secrets, emails, phones, cards, user ids, authors and your own patterns. Names and addresses in free
          text stay.
        </span>
      </span>
    </label>
  );
}
