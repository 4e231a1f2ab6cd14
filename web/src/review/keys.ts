import { useLayoutEffect, useRef } from "preact/hooks";

/** Actions by key, written as "2", "Q", "Enter", "Shift+ArrowLeft" or "Ctrl+Z". */
export type Shortcuts = Record<string, (() => void) | undefined>;

// event.key is "Process" or a kana while an IME is on, so keys go by their position.
function nameOf(event: KeyboardEvent): string {
  // With Num Lock off, the keypad's digits are arrows and the like.
  const navigates = event.code.startsWith("Numpad") && /^(Arrow|Page|Home|End|Insert|Delete|Clear)/.test(event.key);
  const key = navigates ? event.key : event.code.replace(/^(Digit|Numpad|Key)/, "");
  return `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.altKey ? "Alt+" : ""}${event.shiftKey ? "Shift+" : ""}${key}`;
}

/** Whether a key belongs to an IME's conversion. Safari reports the last one only by its keyCode. */
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

const mayRepeat = /Arrow|^Ctrl\+(Shift\+)?[ZY]$/;

/** Runs shortcuts, except below a dialog or the sign-in page, or where the key means something to the focused control. */
export function useShortcuts(shortcuts: Shortcuts): void {
  const latest = useRef(shortcuts);
  latest.current = shortcuts;
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const name = nameOf(event);
      const action = latest.current[name];
      const owners = `input, textarea, select${name === "Enter" ? ", button, a, summary" : ""}`;
      if (!action || event.isComposing || document.querySelector("dialog[open], .app.covered") || (event.target instanceof Element && event.target.closest(owners))) return;
      event.preventDefault();
      if (!event.repeat || mayRepeat.test(name)) action();
    };
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);
}

/** A click handler that ignores the second half of a double click, which would act on what the first has brought up. */
export const firstClick = (action: (() => void) | undefined) => (event: MouseEvent) => event.detail < 2 && action?.();

/** A clicked button must not take the focus, or Enter would press it again. */
export function keepFocus(event: MouseEvent): void {
  if (event.target instanceof Element && event.target.closest("button") && !event.target.closest("form")) event.preventDefault();
}
