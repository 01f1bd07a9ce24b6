import { Icon } from "../ui/Icon";
import { setParams, useParams } from "../ui/useParams";

type Props = { by: string; label: string; className: string; hint?: string; byDefault?: string };

/** A first click puts the largest on top, a second the smallest. */
export function SortHeader({ by, label, className, hint, byDefault = "started_at" }: Props) {
  const { sort = byDefault, order } = useParams();
  const direction = order === "asc" ? "ascending" : "descending";
  const isActive = sort === by;

  function choose() {
    const flipped = isActive && direction === "descending" ? "asc" : null;
    setParams({ sort: by === byDefault ? null : by, order: flipped, cursor: null });
  }

  return (
    <th className={className} aria-sort={isActive ? direction : undefined}>
      <button type="button" className="sort" title={hint} onClick={choose}>
        {label}
        {isActive && <Icon name="down" />}
      </button>
    </th>
  );
}
