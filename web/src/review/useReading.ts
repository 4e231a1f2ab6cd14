import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { carriedShares } from "./Carried";
import { joined, type Range, without } from "./ranges";

// Less than this holds no line of text, like the padding below the last.
const slackPx = 12;
// A page keeps this much of the one before, so that no line is skipped.
const pageOverlapPx = 90;

/** Tracks whether all of a scrolling element has been on screen, but for carried text. What a jump passes over has not. */
export function useReading(scroller: RefObject<HTMLElement>) {
  // In shares of the whole height, which changes with the view and the window.
  const seen = useRef<Range[]>([]);
  const [seenEnd, setSeenEnd] = useState(false);
  /** Notes what is on screen, and returns where the first unseen stretch begins, in pixels. */
  const look = (): number | undefined => {
    if (!scroller.current?.scrollHeight) return 0;
    const { scrollTop, clientHeight, scrollHeight } = scroller.current;
    seen.current = joined([...seen.current, { start: scrollTop / scrollHeight, end: (scrollTop + clientHeight) / scrollHeight }]);
    const unseen = without({ start: 0, end: 1 }, joined([...seen.current, ...carriedShares(scroller.current)])).find(({ start, end }) => (end - start) * scrollHeight > slackPx);
    if (unseen) return unseen.start * scrollHeight;
    seen.current = [{ start: 0, end: 1 }];
    setSeenEnd(true);
    return undefined;
  };
  useLayoutEffect(() => {
    const element = scroller.current!;
    const observer = new ResizeObserver(look);
    for (const observed of [element, ...element.children]) observer.observe(observed);
    element.addEventListener("scroll", look);
    look();
    return () => observer.disconnect();
  }, []);
  return {
    seenEnd,
    /** Shows the first page that is still unseen, and says whether more are left. It returns false if there was none. */
    readOn(): false | "more" | "last" {
      const unseen = look();
      if (unseen === undefined) return false;
      scroller.current?.scrollTo(0, unseen - Math.min(pageOverlapPx, scroller.current.clientHeight / 2));
      return look() === undefined ? "last" : "more";
    },
  };
}
