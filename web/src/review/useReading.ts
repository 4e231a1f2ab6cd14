import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

// The padding below the last line need not be scrolled through.
const endSlackPx = 12;
// A page keeps this much of the one before, so that no line is skipped.
const pageOverlapPx = 90;

/** Tracks whether the end of a scrolling element has been on screen. */
export function useReading(scroller: RefObject<HTMLElement>) {
  const seen = useRef(false);
  const [seenEnd, setSeenEnd] = useState(false);
  const check = () => {
    const element = scroller.current;
    if (!seen.current && element && element.scrollTop + element.clientHeight >= element.scrollHeight - endSlackPx) {
      seen.current = true;
      setSeenEnd(true);
    }
    return seen.current;
  };
  useLayoutEffect(() => {
    const element = scroller.current!;
    const observer = new ResizeObserver(check);
    for (const observed of [element, ...element.children]) observer.observe(observed);
    element.addEventListener("scroll", check);
    check();
    return () => observer.disconnect();
  }, []);
  return {
    seenEnd,
    /** Shows the next page, and reports false if the end had been shown already. */
    readOn(): boolean {
      if (check()) return false;
      scroller.current?.scrollBy(0, Math.max(scroller.current.clientHeight - pageOverlapPx, pageOverlapPx));
      return true;
    },
  };
}
