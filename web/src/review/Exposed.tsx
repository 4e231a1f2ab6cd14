// Says that an edit has made text readable, just above that text.
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { KeyButton } from "./Bars";
import { t } from "./messages";
import { type Chars, type Range, slice } from "./ranges";

// It lies over the line before, so it does not stay.
const shownMs = 8000;
const gapPx = 6;
const longestQuote = 16;

interface Props { scroller: RefObject<HTMLElement>; texts: Chars[]; ranges: Range[][]; onTakeBack: () => void }

const within = (value: number, low: number, high: number) => Math.max(low, Math.min(value, high));

/** ranges is a new list for each edit. The text views draw them as is-exposed. */
export function Exposed({ scroller, texts, ranges, onTakeBack }: Props) {
  const note = useRef<HTMLParagraphElement>(null);
  const [expired, setExpired] = useState<Range[][]>();
  useEffect(() => {
    const timer = setTimeout(() => setExpired(ranges), shownMs);
    return () => clearTimeout(timer);
  }, [ranges]);
  useLayoutEffect(() => {
    const [element, text] = [note.current, scroller.current];
    if (!element || !text) return;
    const place = () => {
      const frame = text.getBoundingClientRect();
      const boxes = [...text.querySelectorAll(".is-exposed")].map((each) => each.getBoundingClientRect());
      const at = boxes.find((box) => box.bottom > frame.top && box.top < frame.bottom) ?? boxes[0] ?? frame;
      const above = at.top - element.offsetHeight - gapPx;
      element.style.top = `${within(above < frame.top ? at.bottom + gapPx : above, frame.top, frame.bottom - element.offsetHeight)}px`;
      element.style.left = `${within(at.left - 12, frame.left, frame.right - element.offsetWidth)}px`;
    };
    place();
    text.addEventListener("scroll", place);
    return () => text.removeEventListener("scroll", place);
  });

  const field = ranges.findIndex((list) => list.length);
  const first = ranges[field]?.[0];
  if (!first || expired === ranges) return null;
  const end = Math.min(first.end, first.start + longestQuote);
  const quote = slice(texts[field]!, { start: first.start, end }) + (end < first.end ? "…" : "");
  const n = ranges.flat().length - 1;
  return (
    <p ref={note} class="review-exposed" role="alert">
      {t(n ? "exposedMany" : "exposed", { text: quote, n })}
      <KeyButton class="small" name="take-back" keyName="Z" onClick={onTakeBack}>{t("takeBack")}</KeyButton>
    </p>
  );
}
