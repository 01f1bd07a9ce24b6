import type { Virtualizer } from "@tanstack/react-virtual";
import { useEffect } from "react";

const SETTLING_FRAMES = 8;

/** Scrolls a list to a place. Rows are measured only once drawn, which moves that place for a few frames. */
export function useFollowing(list: Pick<Virtualizer<Element, Element>, "scrollToIndex">, place: number): void {
  useEffect(() => {
    let frame = 0;
    function follow(framesLeft: number) {
      list.scrollToIndex(place);
      if (framesLeft > 0) frame = requestAnimationFrame(() => follow(framesLeft - 1));
    }
    follow(SETTLING_FRAMES);
    return () => cancelAnimationFrame(frame);
  }, [list, place]);
}
