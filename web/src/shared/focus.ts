// A control that was worked by keyboard often goes, with its row or its form, or is disabled. The browser
// then drops the focus. So that no page has to think of this, the focus is given a place nearby here.

const controls = "a, button, input, select, textarea, summary";

/** A focused element and those around it, from the inside out, each with its position in the next. */
type Trail = { element: HTMLElement; position: number }[];

function trailOf(element: HTMLElement): Trail {
  const parent = element.parentElement;
  return parent && element !== document.body ? [{ element, position: [...parent.children].indexOf(element) }, ...trailOf(parent)] : [];
}

const isShown = (element: HTMLElement) => element.offsetHeight > 0;
const isUsable = (element: HTMLElement) => isShown(element) && !element.matches(":disabled");

/**
 * The element itself, or else what has taken its place or holds it. That is never another
 * control, so that a second Enter does not act on something that the person has not seen.
 */
function nearest(trail: Trail): HTMLElement | undefined {
  if (trail[0] && isUsable(trail[0].element)) return trail[0].element;
  return trail
    .flatMap(({ position }, i) => {
      const around = trail[i + 1]?.element;
      return around ? [around.children[position] ?? (around.matches("tbody, ul") ? around.lastElementChild : null), around] : [];
    })
    .find((each): each is HTMLElement => each instanceof HTMLElement && isShown(each) && !each.matches(controls));
}

function focusOn(element: HTMLElement): void {
  if (!element.matches(`${controls}, [tabindex]`)) {
    element.tabIndex = -1;
    // An element keeps the focus while another window is in front.
    element.addEventListener("blur", () => document.activeElement !== element && element.removeAttribute("tabindex"));
  }
  element.focus({ preventScroll: true });
}

/** Keeps the focus on the page for as long as the person uses the keyboard. */
export function holdFocus(): void {
  // The page's trail outlasts a dialog, which has its own.
  let trails: WeakMap<Element, Trail> | undefined;
  let standIn: HTMLElement | undefined;
  const layer = () => [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const focused = () => (document.activeElement instanceof HTMLElement && document.activeElement !== document.body ? document.activeElement : undefined);
  const remember = (element: HTMLElement | undefined) => element && trails?.set(element.closest("dialog") ?? document.body, trailOf(element));

  addEventListener("pointerdown", () => (trails = undefined), true);
  addEventListener("keydown", ({ key }) => {
    trails ??= new WeakMap();
    standIn = undefined;
    // Tab may lead out of the page, to the browser's own controls.
    if (key === "Tab") trails.delete(layer());
    else remember(focused());
  }, true);
  addEventListener("focusin", () => focused() !== standIn && remember(focused()));

  new MutationObserver(() => {
    const trail = trails?.get(layer());
    const now = focused();
    if (!trail || (now && now !== standIn && isUsable(now))) return;
    standIn = nearest(trail);
    if (standIn && standIn !== now) focusOn(standIn);
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["disabled", "open"] });
}
