import { oneLine } from "../ui/format";
import { Icon } from "../ui/Icon";
import { setParams, useParams } from "../ui/useParams";
import "./chips.css";
import { NOT_FILTERS } from "./filterNames";
import { described } from "./wording";

/** Every filter in the address that has no control of its own in view. */
export function FilterChips({ except }: { except: string[] }) {
  const filters = Object.entries(useParams()).filter(([name]) => ![...except, ...NOT_FILTERS].includes(name));
  if (filters.length === 0) return null;
  return (
    <ul className="row wrap" aria-label="Filters">
      {filters.map(([name, value = ""]) => (
        <li key={name} className="chip">
          <span className="clip" title={oneLine(described(name, value))}>
            {oneLine(described(name, value))}
          </span>
          <button
            type="button"
            aria-label={`Remove ${oneLine(described(name, value))}`}
            onClick={() => setParams({ [name]: null, cursor: null })}
          >
            <Icon name="close" />
          </button>
        </li>
      ))}
    </ul>
  );
}
