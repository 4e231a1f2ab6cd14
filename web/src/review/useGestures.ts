// The mouse on a record's text.
import type { RefObject } from "preact";
import { useRef } from "preact/hooks";
import type { Output } from "../api/types";
import type { Editing } from "./editing";
import { t } from "./messages";
import { trim } from "./ranges";
import { inOriginal, keepToColumn, markPlace, selectedPlaces } from "./selection";
import type { Marking } from "./useMarking";

// A hand moves this far during a click. Half a character is wider.
const slipPx = 6;

interface Props { scroller: RefObject<HTMLElement>; draft: Editing; marking: Marking; preview: { outputs: Output[] }; onHint: (text: string) => void }

/** Turns a press and release into a selection or a click. It returns the handler of the press. */
export function useGestures(props: Props) {
  const latest = useRef(props);
  latest.current = props;

  const release = (event: MouseEvent, pressed: Element, text: HTMLElement, dragged: boolean) => {
    const { draft, marking, preview: { outputs }, onHint } = latest.current;
    const again = event.detail > 1;
    if (dragged) keepToColumn(text, event);
    const selected = selectedPlaces(text);
    const visible = selected.filter((place) => place.side === selected[0]?.side).map((place) => inOriginal(place, outputs)).filter((place) => trim(draft.texts[place.field]!, place));
    // Text outside the fields may be selected to copy it.
    if (selected.length) getSelection()?.removeAllRanges();
    if (visible[0] && (dragged || again || event.shiftKey)) {
      if (visible.length > 1) onHint(t("oneField"));
      return marking.select(visible[0], again);
    }
    const target = pressed.closest<HTMLElement>("mark, .near-miss");
    const place = target && markPlace(target, outputs);
    if (!place) marking.set({ chosen: null });
    else if (pressed.matches(".mark-remove") && event.target === pressed && !again) marking.removeAt(place);
    else marking.click(place);
  };

  return (down: MouseEvent) => {
    const [pressed, text] = [down.target, latest.current.scroller.current];
    // A press on the scroller itself is one on its scroll bar.
    if (down.button !== 0 || !(pressed instanceof Element) || !text || pressed === text) return;
    const top = text.scrollTop;
    const held = new AbortController();
    // The browser moves the selection after each event, so it is put right just before drawing.
    addEventListener("mousemove", (move) => requestAnimationFrame(() => held.signal.aborted || keepToColumn(text, move)), { signal: held.signal });
    // The button may come up anywhere on the page.
    addEventListener("mouseup", (up) => {
      held.abort();
      if (text.isConnected) release(up, pressed, text, Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY + text.scrollTop - top) > slipPx);
    }, { signal: held.signal });
  };
}
