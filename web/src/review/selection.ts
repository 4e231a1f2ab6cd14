// Reads places in a TextView off the DOM, which counts UTF-16 units.
import type { Place } from "./ranges";

export interface ViewPlace extends Place { side: string }

/** The number of code points in a view before a point, which may lie outside it. */
function offsetIn(view: HTMLElement, node: Node, offset: number): number {
  const before = document.createRange();
  before.selectNodeContents(view);
  const position = before.comparePoint(node, offset);
  if (position < 0) return 0;
  if (position === 0) before.setEnd(node, offset);
  return Array.from(before.toString()).length;
}

function placeIn(view: HTMLElement, start: number, end: number): ViewPlace {
  return { field: Number(view.dataset["field"]), side: view.dataset["side"] ?? "", start, end };
}

/** The part of the browser's selection in each view below root, the view where it began first. */
export function selectedPlaces(root: HTMLElement): ViewPlace[] {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed) return [];
  const range = selection.getRangeAt(0);
  const views = [...root.querySelectorAll<HTMLElement>(".text-view")].filter((view) => range.intersectsNode(view));
  const backwards = selection.anchorNode === range.endContainer && selection.anchorOffset === range.endOffset;
  if (backwards) views.reverse();
  return views.map((view) =>
    placeIn(view, offsetIn(view, range.startContainer, range.startOffset), offsetIn(view, range.endContainer, range.endOffset)));
}

/** The place of the first character of an element in a view. */
export function placeAt(element: Element): ViewPlace | null {
  const view = element.closest<HTMLElement>(".text-view");
  if (!view) return null;
  const start = offsetIn(view, element, 0);
  return placeIn(view, start, start + 1);
}
