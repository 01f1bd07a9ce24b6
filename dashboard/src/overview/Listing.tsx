import type { ReactNode } from "react";
import { count } from "../ui/format";
import { Paged } from "../ui/Paged";

type Props<Item> = { title: string; items: Item[]; ifNone: string; children: (item: Item, place: number) => ReactNode };

export function Listing<Item>({ title, items, ifNone, children }: Props<Item>) {
  return (
    <section className="stack" aria-label={title}>
      <h2 className="eyebrow">
        {title} {items.length > 1 && `(${count(items.length)})`}
      </h2>
      <div className="panel overview-list">
        {items.length === 0 && <p className="muted">{ifNone}</p>}
        <Paged items={items} size={25}>
          {children}
        </Paged>
      </div>
    </section>
  );
}
