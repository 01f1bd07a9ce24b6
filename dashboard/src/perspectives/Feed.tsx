import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useRef } from "react";
import { useFollowing } from "../ui/useFollowing";

type Props<Item> = {
  label: string;
  items: Item[];
  /** The place of the item that is kept in view. */
  current: number;
  children: (item: Item, place: number) => ReactNode;
};

/** A long list of items of any height, which follows the player. */
export function Feed<Item>({ label, items, current, children }: Props<Item>) {
  const scroller = useRef<HTMLElement>(null);
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 96,
    overscan: 6,
    useFlushSync: false,
    paddingStart: 6,
    paddingEnd: 12,
  });
  useFollowing(list, Math.max(0, current));

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section ref={scroller} className="perspective-feed" aria-label={label} tabIndex={0}>
      <ul style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => (
          <li
            key={index}
            ref={list.measureElement}
            data-index={index}
            className={index > current ? "to-come" : undefined}
            aria-current={index === current ? "step" : undefined}
            style={{ top: start }}
          >
            {children(items[index] as Item, index)}
          </li>
        ))}
      </ul>
    </section>
  );
}
