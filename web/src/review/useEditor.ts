// What every screen that corrects marks has: the marking, the view, the status line and their keys.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Output } from "../api/types";
import { labelName } from "../shared/i18n";
import { type View, views } from "./Bars";
import type { Editing } from "./editing";
import { spanAt } from "./edits";
import { labelCounts } from "./Inspector";
import type { Shortcuts } from "./keys";
import { labelKeys } from "./labels";
import { t } from "./messages";
import { type Place, samePlace, slice } from "./ranges";
import { marksAround } from "./selection";
import { useGlance } from "./useGlance";
import { useHint } from "./useHint";
import { type Marking, type Shown, useMarking } from "./useMarking";
import { useReading } from "./useReading";

const viewKey = "nanashi-review-view";

/** Renders the caller again after each edit. */
export function useEdits(draft: Editing): void {
  const [, setRevision] = useState(0);
  useLayoutEffect(() => {
    draft.onChange = () => setRevision((n) => n + 1);
    return () => void (draft.onChange = () => {});
  }, [draft]);
}

/** outputs are those on screen. */
export function useEditor(shown: Shown, draft: Editing, editable: boolean, outputs: Output[]) {
  const marking = useMarking(shown, draft, editable);
  const { focus } = marking;
  const [view, setShownView] = useState<View>(() => views.find((each) => each === localStorage.getItem(viewKey)) ?? "both");
  const [hint, setHint] = useHint();
  const warnedOf = useRef<Place | null>(null);
  const root = useRef<HTMLDivElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const reading = useReading(scroller);
  const glance = useGlance();
  const [noBox, setNoBox] = useState(false);
  const [replacing, setReplacing] = useState<object>();

  const toText = () => scroller.current?.focus({ preventScroll: true });
  useLayoutEffect(toText, []);

  /** Selected text looks much like a mark, and a filter dims marks, so finishing stops for each once. */
  const stopsToAsk = () => {
    if (draft.typing.holdsUp()) return true;
    const { chosen } = focus;
    if (chosen && !spanAt(draft.result, chosen) && chosen !== warnedOf.current) {
      warnedOf.current = chosen;
      setHint(t("unmarkedSelection"));
      return true;
    }
    if (!focus.filter) return false;
    marking.set({ filter: null });
    setHint(t("filterLifted"));
    return true;
  };
  const setView = (next: View) => {
    localStorage.setItem(viewKey, next);
    setShownView(next);
  };
  const nextFilter = () => {
    const labels = labelCounts(draft.result).map(([label]) => label);
    marking.set({ filter: labels[focus.filter ? labels.indexOf(focus.filter) + 1 : 0] ?? null });
  };
  const focusBox = (name: string) => root.current?.querySelector<HTMLInputElement>(`input[name=${name}]`)?.focus();
  const find = () => (focus.query === null ? marking.set({ query: "" }) : focusBox("find"));
  const step = (by: 1 | -1) => marking.step(by, marksAround(scroller.current!, outputs)) || setHint(t(by > 0 ? "noLaterMark" : "noEarlierMark"));
  // The browser would glide there, and all that flies past would count as seen.
  const toEnd = () => scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  /** Shows the next unseen page, if there is one. The last gets a glance before Enter means more than paging. */
  const readOn = () => {
    const page = reading.readOn();
    if (page === "last") glance.restart();
    return page !== false;
  };

  useLayoutEffect(() => void (replacing && focusBox("replacement")), [replacing]);
  // A replacement that cannot be applied keeps its mark chosen until it is mended or given up.
  useLayoutEffect(() => {
    const { typed, calling } = draft.typing;
    if (!typed || !calling) return;
    if (!spanAt(draft.result, typed.place)) return draft.typing.set(null);
    if (!focus.chosen || !samePlace(focus.chosen, typed.place)) marking.set({ chosen: typed.place });
    setReplacing({});
  }, [draft.typing.calling, focus.chosen]);

  const shortcuts: Shortcuts = {
    ...markingShortcuts(marking),
    F: find, Slash: find, L: nextFilter,
    ArrowLeft: () => step(-1), ArrowRight: () => step(1), End: toEnd, "Ctrl+End": toEnd,
    C: () => (marking.chooseIdentifier() ? setReplacing({}) : setNoBox(true)),
    V: () => setView(views[(views.indexOf(view) + 1) % views.length]!),
    Escape: () => {
      marking.clear();
      toText();
    },
  };
  const armed = focus.armed && t(focus.resized ? "armedAfterResize" : "armed", {
    label: labelName(focus.armed), key: labelKeys.find(([label]) => label === focus.armed)![1], text: focus.resized ? slice(draft.texts[focus.resized.field]!, focus.resized) : "",
  });
  const status = armed ?? hint ?? (focus.filter && t("filtered", { label: labelName(focus.filter) }));
  const closeNoBox = noBox && (() => {
    setNoBox(false);
    glance.restart();
    toText();
  });
  return { marking, root, scroller, reading, glance, view, status, shortcuts, closeNoBox, readOn, setView, setHint, toText, find, stopsToAsk };
}

function markingShortcuts(marking: Marking): Shortcuts {
  return {
    ...Object.fromEntries(labelKeys.map(([label, key]) => [key, () => marking.label(label)])),
    Delete: marking.removeChosen, Backspace: marking.removeChosen, N: marking.nextNearMiss, G: marking.nextMatch, A: () => marking.move("next"),
    Z: () => marking.takeBack(),
    "Shift+ArrowLeft": () => marking.resize("end", -1), "Shift+ArrowRight": () => marking.resize("end", 1),
    "Ctrl+ArrowLeft": () => marking.resize("start", -1), "Ctrl+ArrowRight": () => marking.resize("start", 1),
    "Ctrl+Z": () => marking.travel("undo"), "Ctrl+Y": () => marking.travel("redo"), "Ctrl+Shift+Z": () => marking.travel("redo"),
  };
}
