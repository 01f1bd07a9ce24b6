import { type ReactNode, type UIEvent, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { IconButton } from "../ui/IconButton";
import { setParams, useParams } from "../ui/useParams";
import { type Layout, NODE, type Point } from "./shape";

const READABLE = 0.65;
const UNREADABLE = 0.35;
const SMALLEST = 0.02;
const LARGEST = 2;
const ZOOM_STEP = 1.4;

/** It scrolls to `follows` and to `visits` whenever they change. */
type Props = { label: string; layout: Layout; follows?: Point; visits?: Point; children: ReactNode };

/** Scrolls and zooms a drawing. Until the user zooms, it fits as far as the text stays readable. */
export function Viewport({ label, layout, follows, visits, children }: Props) {
  const frame = useRef<HTMLElement>(null);
  const [room, setRoom] = useState({ width: 0, height: 0 });
  const { zoom } = useParams();
  const fitting = Math.min(1, room.width / layout.width, room.height / layout.height);
  const unzoomed = zoom === "fit" ? fitting : Math.max(READABLE, fitting);
  const scale = Number(zoom) > 0 ? withinBounds(Number(zoom)) : unzoomed;
  const zoomBy = (factor: number) => setParams({ zoom: withinBounds(scale * factor).toPrecision(2) });

  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    // The outer size, less the rounding: scrollbars that come and go must not change the scale.
    const measure = () => setRoom({ width: element.offsetWidth - 1, height: element.offsetHeight - 1 });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);

  // Zooming keeps to the point that was followed or scrolled to last.
  const anchor = useRef(follows);
  const show = useEffectEvent((point: Point | undefined, always = false) => {
    if (!frame.current || !point) return;
    anchor.current = point;
    if (always || !isInView(frame.current, point, scale)) centreOn(frame.current, point, scale);
  });
  useLayoutEffect(() => show(follows), [follows]);
  useLayoutEffect(() => show(visits), [visits]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new scale moves every point
  useLayoutEffect(() => show(anchor.current, true), [scale]);

  function noteScroll({ currentTarget: element }: UIEvent<HTMLElement>) {
    if (anchor.current && isInView(element, anchor.current, scale)) return;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = element;
    anchor.current = { x: (scrollLeft + clientWidth / 2) / scale, y: (scrollTop + clientHeight / 2) / scale };
  }

  return (
    <div className="entity-viewport">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section ref={frame} aria-label={label} tabIndex={0} data-far={scale < UNREADABLE} onScroll={noteScroll}>
        <div className="entity-extent" style={{ width: layout.width * scale, height: layout.height * scale }}>
          <div style={{ width: layout.width, height: layout.height, scale }}>{children}</div>
        </div>
      </section>
      <div className="entity-zoom">
        <button
          type="button"
          className="button quiet square"
          aria-label="Zoom out"
          onClick={() => zoomBy(1 / ZOOM_STEP)}
        >
          −
        </button>
        <IconButton icon="plus" label="Zoom in" onClick={() => zoomBy(ZOOM_STEP)} />
        <button
          type="button"
          className="button quiet"
          aria-pressed={zoom === "fit"}
          onClick={() => setParams({ zoom: zoom === "fit" ? null : "fit" })}
        >
          Fit
        </button>
      </div>
    </div>
  );
}

function withinBounds(scale: number): number {
  return Math.max(SMALLEST, Math.min(LARGEST, scale));
}

function isInView({ scrollLeft, scrollTop, clientWidth, clientHeight }: HTMLElement, point: Point, scale: number) {
  const across = Math.abs(point.x * scale - scrollLeft - clientWidth / 2) + (NODE.width * scale) / 2;
  const down = Math.abs(point.y * scale - scrollTop - clientHeight / 2) + NODE.height * scale;
  return across <= clientWidth / 2 && down <= clientHeight / 2;
}

function centreOn(frame: HTMLElement, point: Point, scale: number): void {
  frame.scrollTo(point.x * scale - frame.clientWidth / 2, point.y * scale - frame.clientHeight / 2);
}
