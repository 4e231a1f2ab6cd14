// What every screen that corrects marks has: the marking, the view, the status line and their keys.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { labelName } from "../shared/i18n";
import { type View, views } from "./Bars";
import type { Editing } from "./editing";
import { spanAt } from "./edits";
import { labelCounts } from "./Inspector";
import type { Shortcuts } from "./keys";
import { labelKeys } from "./labels";
import { t } from "./messages";
import type { Place } from "./ranges";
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

export function useEditor(shown: Shown, draft: Editing, editable: boolean) {
  const marking = useMarking(shown, draft, editable);
  const { focus } = marking;
  const [view, setShownView] = useState<View>(() => views.find((each) => each === localStorage.getItem(viewKey)) ?? "both");
  const [hint, setHint] = useHint();
  const warnedOf = useRef<Place | null>(null);
  const root = useRef<HTMLDivElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const reading = useReading(scroller);

  const toText = () => scroller.current?.focus({ preventScroll: true });
  useLayoutEffect(toText, []);

  /** Selected text looks much like a mark, and a filter dims marks, so finishing stops for each once. */
  const stopsToAsk = () => {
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

  const shortcuts: Shortcuts = {
    ...markingShortcuts(marking),
    F: find, Slash: find, L: nextFilter,
    C: () => focusBox("replacement"),
    V: () => setView(views[(views.indexOf(view) + 1) % views.length]!),
    Escape: () => {
      marking.clear();
      toText();
    },
  };
  const status = focus.armed ? t("armed", { label: labelName(focus.armed) }) : (hint ?? (focus.filter && t("filtered", { label: labelName(focus.filter) })));
  return { marking, root, scroller, reading, view, status, shortcuts, setView, setHint, toText, find, stopsToAsk };
}

function markingShortcuts(marking: Marking): Shortcuts {
  return {
    ...Object.fromEntries(labelKeys.map(([label, key]) => [key, () => marking.label(label)])),
    Delete: marking.removeChosen, Backspace: marking.removeChosen, N: marking.nextNearMiss, G: marking.nextMatch, A: () => marking.move("next"),
    ArrowLeft: () => marking.step(-1), ArrowRight: () => marking.step(1),
    "Shift+ArrowLeft": () => marking.resize("end", -1), "Shift+ArrowRight": () => marking.resize("end", 1),
    "Ctrl+ArrowLeft": () => marking.resize("start", -1), "Ctrl+ArrowRight": () => marking.resize("start", 1),
    "Ctrl+Z": () => marking.travel("undo"), "Ctrl+Y": () => marking.travel("redo"), "Ctrl+Shift+Z": () => marking.travel("redo"),
  };
}
