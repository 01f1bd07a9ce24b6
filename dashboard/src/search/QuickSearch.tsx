import { type KeyboardEvent, useEffect, useState } from "react";
import { Link, useLocation } from "wouter";
import { useQuickHits } from "../api/queries";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { searchLink } from "../ui/links";
import { Pending } from "../ui/States";
import { HitSummary, hitKey, hitLink } from "./HitSummary";
import { Syntax } from "./Syntax";

const MOVES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

type Props = { text: string; onType: (text: string) => void; onClose: () => void };

export function QuickSearch({ text, onType, onClose }: Props) {
  const [, navigate] = useLocation();
  const [position, setPosition] = useState(0);
  const query = asTypedSoFar(text);
  const results = useQuickHits(query);
  const hits = (query && results.data?.hits) || [];
  const allResults = searchLink({ q: query });
  const links = [...hits.map((hit) => hitLink(hit, query)), allResults];
  const chosen = Math.min(position, hits.length);

  useEffect(() => {
    document.getElementById(`hit-${chosen}`)?.scrollIntoView({ block: "nearest" });
  }, [chosen]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || !query) return;
    const move = MOVES[event.key];
    if (!move && event.key !== "Enter") return;
    event.preventDefault();
    if (move) return setPosition((chosen + move + links.length) % links.length);
    // While the hits in view are those of an earlier query, none of them was meant.
    navigate((!results.isPlaceholderData && !event.shiftKey && links[chosen]) || allResults);
    onClose();
  }

  const option = (at: number) => ({
    id: `hit-${at}`,
    role: "option",
    className: "hit",
    tabIndex: -1,
    "aria-selected": at === chosen,
    onPointerMove: () => setPosition(at),
    onClick: onClose,
  });

  return (
    <Dialog title="Search" wide className="quick-search" onClose={onClose}>
      <div className="text-filter">
        <Icon name="search" />
        <input
          type="text"
          role="combobox"
          aria-label="Search all runs"
          aria-controls="quick-hits"
          aria-expanded={hits.length > 0}
          aria-activedescendant={hits.length > 0 ? `hit-${chosen}` : undefined}
          placeholder="Search messages, tools and errors"
          autoComplete="off"
          spellCheck={false}
          value={text}
          onFocus={(event) => event.target.select()}
          onKeyDown={onKeyDown}
          onChange={(event) => {
            onType(event.target.value);
            setPosition(0);
          }}
        />
      </div>
      {!query && <Syntax title="Search everything that your agents said and did" />}
      {query && !results.data && <Pending query={results} />}
      {query && results.data?.hits.length === 0 && <Syntax title="Nothing matches" />}
      {hits.length > 0 && (
        <div id="quick-hits" role="listbox" aria-label="Matches" aria-busy={results.isPlaceholderData}>
          {hits.map((hit, at) => (
            <Link key={hitKey(hit)} href={hitLink(hit, query)} {...option(at)}>
              <HitSummary hit={hit} />
            </Link>
          ))}
          <Link href={allResults} {...option(hits.length)}>
            All results, with filters
          </Link>
        </div>
      )}
      <p className="row muted hints">
        <kbd>↑</kbd> <kbd>↓</kbd> choose <kbd>Enter</kbd> open <kbd>Shift Enter</kbd> all results
      </p>
    </Dialog>
  );
}

/** A last word with nothing after it may not be finished, so it is taken as the start of one. */
function asTypedSoFar(text: string): string {
  const isInPhrase = (text.match(/["“”„]/g)?.length ?? 0) % 2 === 1;
  return /[\p{L}\p{N}]$/u.test(text) ? `${text.trim()}${isInPhrase ? '"' : ""}*` : text.trim();
}
