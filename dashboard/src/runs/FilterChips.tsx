import { moment, oneLine } from "../ui/format";
import { Icon } from "../ui/Icon";
import { setParams, useParams } from "../ui/useParams";
import "./chips.css";
import { FILTER_NAMES, METADATA, NOT_FILTERS } from "./filterNames";

/** Every filter in the address that has no control of its own in view. */
export function FilterChips({ except }: { except: string[] }) {
  const filters = Object.entries(useParams()).filter(([name]) => ![...except, ...NOT_FILTERS].includes(name));
  if (filters.length === 0) return null;
  return (
    <ul className="row wrap" aria-label="Filters">
      {filters.map(([name, value = ""]) => (
        <li key={name} className="chip">
          <span className="clip">{oneLine(described(name, value))}</span>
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

function described(name: string, value: string): string {
  if (name === "all" && value === "true") return "Traces with no agent too";
  if (name === "problems" && value === "true") return "Problems only";
  if (name === "forks" && value === "true") return "Forks only";
  if (name.startsWith(METADATA)) return `${name.slice(METADATA.length)}: ${value}`;
  const isTime = (name === "since" || name === "until") && !Number.isNaN(Date.parse(value));
  return `${Object.hasOwn(FILTER_NAMES, name) ? FILTER_NAMES[name] : name}: ${isTime ? moment(value) : value}`;
}
