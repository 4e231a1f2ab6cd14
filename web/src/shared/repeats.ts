// A row that is acted on often leaves its list, and the next one slides into its place.
// So that no list has to think of this, repeats are stopped here, before any handler sees them.

const controls = "button, a, summary, label, input[type=checkbox], input[type=radio], tr";
const rows = "tr, li";
/** Two presses of a key within this many milliseconds are one slip, like the two clicks of a double click. */
const doublePress = 500;

function controlOf({ target }: Event): Element | null {
  const control = target instanceof Element ? target.closest(controls) : null;
  return control instanceof HTMLLabelElement ? control.control : control;
}

/**
 * Drops the second click of a double click, and the click of a key that is held or pressed twice.
 * Only a control that is in no row and has not changed, such as "Undo", can be worked in quick succession.
 */
export function ignoreRepeats(): void {
  let first: { control: Element | null; text?: string | null } | undefined;
  let key: { at: number; held: boolean; again: boolean } | undefined;

  const isRepeat = (event: MouseEvent, control: Element): boolean => {
    const inRow = control.closest(rows) !== null;
    if (event.detail === 0) return event.isTrusted && key !== undefined && (key.held || (key.again && inRow));
    return event.detail > 1 && (inRow || control !== first?.control || control.textContent !== first.text);
  };
  addEventListener("keydown", ({ key: name, timeStamp: at, repeat }) => {
    // Enter clicks for as long as it is held; the space bar clicks once, when it is let go.
    if (name === "Enter" || (name === " " && !repeat)) key = { at, held: repeat, again: key !== undefined && at - key.at < doublePress };
    else if (name !== " ") key = undefined;
  }, true);
  addEventListener("keyup", () => key && (key.held = false), true);
  addEventListener("mousedown", (event) => {
    key = undefined;
    const control = controlOf(event);
    if (event.detail <= 1) first = { control, text: control?.textContent };
  }, true);
  addEventListener("click", (event) => {
    const control = controlOf(event);
    if (!control || !isRepeat(event, control)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, true);
}
