// Reads places in a TextView off the DOM, which counts UTF-16 units.
import type { Output } from "../api/types";
import { toOriginal } from "./outputs";
import { firstWhere, type Place, placeOf } from "./ranges";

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

export function inOriginal(place: ViewPlace, outputs: Output[]): Place {
  const output = place.side === "output" && outputs[place.field];
  return placeOf(place.field, output ? toOriginal(output, place) : place);
}

/** The first character, in the original, of a mark or near miss on either side. */
export function markPlace(element: HTMLElement, outputs: Output[]): Place | null {
  const at = placeAt(element);
  if (!at) return null;
  // A deleted span has no place of its own in the output, so marks there carry their original's.
  const start = at.side === "output" && element.dataset["id"] ? Number(element.dataset["id"]) : inOriginal(at, outputs).start;
  return { field: at.field, start, end: start + 1 };
}

/** The nearest marks or near misses above and below what a scroller shows. */
export function marksAround(scroller: HTMLElement, outputs: Output[]): { above: Place | null; below: Place | null } {
  const side = scroller.querySelector<HTMLElement>(".text-view")?.dataset["side"];
  const marks = [...scroller.querySelectorAll<HTMLElement>(`[data-side=${side}] :is(mark, .near-miss)`)];
  const { top, bottom } = scroller.getBoundingClientRect();
  const above = marks[firstWhere(marks, (mark) => mark.getBoundingClientRect().bottom > top) - 1];
  const below = marks[firstWhere(marks, (mark) => mark.getBoundingClientRect().top >= bottom)];
  return { above: above ? markPlace(above, outputs) : null, below: below ? markPlace(below, outputs) : null };
}

const blockOf = (node: Node | null | undefined) => (node instanceof Element ? node : node?.parentElement)?.closest(".text-block");

/**
 * Ends the selection at the edge of its column, on the pointer's line, if the pointer has left the column.
 * The next column comes after all of this one in the page, so the browser would select the rest of the text.
 */
export function keepToColumn(scroller: HTMLElement, { clientX, clientY }: MouseEvent): void {
  const selection = getSelection();
  const column = blockOf(selection?.anchorNode)?.getBoundingClientRect();
  if (!selection || !column) return;
  const top = scroller.querySelector(".review-columns")?.getBoundingClientRect().bottom ?? 0;
  const x = Math.max(column.left + 1, Math.min(clientX, column.right - 2));
  const y = Math.max(top + 1, Math.min(clientY, scroller.getBoundingClientRect().bottom - 2));
  if (x === clientX && y === clientY) return;
  const caret = document.caretPositionFromPoint?.(x, y);
  if (caret && blockOf(caret.offsetNode)?.getBoundingClientRect().left === column.left) selection.extend(caret.offsetNode, caret.offset);
}
