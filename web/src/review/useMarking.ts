// What is chosen on screen, and what gestures and keys do to the draft.
import { useMemo, useRef, useState } from "preact/hooks";
import type { Label, Review } from "../api/types";
import type { Editing } from "./editing";
import { remove, spanAt, spansOver } from "./edits";
import { exposed } from "./exposure";
import { isProtected } from "./labels";
import { type Destination, move } from "./people";
import { byPosition, find, moveEdge, neighbour, overlapping, type Place, placeOf, type Range, trim } from "./ranges";

/** What the screen shows. records has the first field of each, if the fields are those of several. */
export type Shown = Pick<Review, "fields" | "nearMisses" | "editable"> & Partial<Pick<Review, "carried" | "pages">> & { records?: number[] };
export type Marking = ReturnType<typeof useMarking>;

interface Focus {
  /** A span, a near miss or selected text. */
  chosen: Place | null;
  /** The label that the next selection or click gets. It is used once, so that a look at a span never relabels it. */
  armed: Label | null;
  /** The span that was just resized. That gesture is complete, so a protecting label is not taken to be meant for it. */
  resized: Place | null;
  filter: Label | null;
  /** null while the search box is closed. */
  query: string | null;
}

const nothing: Focus = { chosen: null, armed: null, resized: null, filter: null, query: null };

const placesOf = (ranges: Range[][]) => ranges.flatMap((list, field) => list.map((range) => placeOf(field, range))).sort(byPosition);
const byStart = (a: Place, b: Place) => a.field - b.field || a.start - b.start;

export function useMarking(review: Shown, draft: Editing, editable: boolean) {
  // Keys can come faster than renders, so actions read and write one object at once.
  const focus = useRef({ ...nothing }).current;
  const [, setRevision] = useState(0);
  // Where the arrow keys go on from, once the chosen place has been dealt with.
  const cursor = useRef<Place | null>(null);
  const set = (change: Partial<Focus>) => {
    Object.assign(focus, "chosen" in change && { resized: null }, change);
    cursor.current = focus.chosen ?? cursor.current;
    setRevision((n) => n + 1);
  };

  const nearMisses = useMemo(() => review.fields.map((_, field) =>
    (review.nearMisses[field] ?? []).filter((miss) => !spansOver(draft.result, placeOf(field, miss)).length)), [draft.result]);
  const matches = useMemo(() => review.fields.map((field, i) =>
    (focus.query && field.treatment === "text" ? find(draft.texts[i]!, focus.query) : [])), [focus.query]);
  const justExposed = useMemo(() => exposed(draft.texts, draft.before.spans, draft.result), [draft.before, draft.result]);
  const wasHidden = useMemo(() => exposed(draft.texts, draft.opened.spans, draft.result), [draft.result]);

  const goTo = (ranges: Range[][], step: 1 | -1) => {
    const chosen = neighbour(placesOf(ranges), cursor.current, step);
    if (chosen) set({ chosen });
    return chosen !== undefined;
  };
  const apply = (place: Place, label: Label) => {
    draft.mark(place, label);
    cursor.current = place;
    set({ chosen: null, armed: null, filter: focus.filter === label ? label : null });
  };
  const click = (place: Place) => {
    const span = spansOver(draft.result, place)[0] ?? overlapping(nearMisses[place.field] ?? [], place)[0];
    if (span && focus.armed) apply(placeOf(place.field, span), focus.armed);
    else set({ chosen: span ? placeOf(place.field, span) : null });
  };
  const removeAt = (place: Place | null) => {
    const span = place && spansOver(draft.result, place)[0];
    if (!editable || !span) return;
    cursor.current = placeOf(place.field, span);
    draft.edit(remove(draft.result, cursor.current));
    set({ chosen: null });
  };

  return {
    focus, nearMisses, matches, justExposed, wasHidden, set, click, removeAt,
    clear: () => set(nothing),
    removeChosen: () => focus.chosen && spanAt(draft.result, focus.chosen) && removeAt(focus.chosen),
    nextNearMiss: () => goTo(nearMisses, 1),
    nextMatch: () => goTo(matches, 1),

    /**
     * Goes through spans and near misses, or the spans of the filter's label, and stops at either end.
     * It starts from what is on screen, between the marks above and below, if the last place is not.
     */
    step(step: 1 | -1, { above, below }: { above: Place | null; below: Place | null }): boolean {
      const places = placesOf(draft.result.spans.map((spans, field) =>
        (focus.filter ? spans.filter((span) => span.label === focus.filter) : [...spans, ...nearMisses[field]!])));
      const onScreen = (place: Place) => (!above || byStart(above, place) < 0) && (!below || byStart(place, below) < 0);
      const from = cursor.current && onScreen(cursor.current) ? cursor.current : step > 0 ? above : below;
      if (step < 0) places.reverse();
      const next = places.find((place) => !from || byStart(place, from) * step > 0);
      const chosen = next ?? places.slice(-1).find(onScreen);
      if (chosen) set({ chosen });
      return next !== undefined;
    },

    /** Labels what is chosen, or arms the label for the next gesture. Straight after a resize, protecting takes two presses. */
    label(label: Label) {
      if (!editable) return;
      const { chosen, armed, resized } = focus;
      const span = resized && spanAt(draft.result, resized);
      const wouldExpose = span && !isProtected(span.label) && isProtected(label);
      if (chosen && (!wouldExpose || armed === label)) apply(chosen, label);
      else set({ armed: armed === label ? null : label });
    },

    /** Chooses the identifier that was last dealt with, if nothing is chosen, and reports whether one is chosen now. */
    chooseIdentifier(): boolean {
      const place = focus.chosen ?? cursor.current;
      const span = place && spanAt(draft.result, place);
      if (!editable || !span || isProtected(span.label)) return false;
      set({ chosen: placeOf(place.field, span), armed: null });
      return true;
    },

    takeBack() {
      if (!editable || !exposed(draft.texts, draft.before.spans, draft.result).flat().length) return;
      draft.takeBack();
      set({ chosen: null });
    },

    /** Takes selected text. A double or triple click is too rough a gesture to resize a span. */
    select(selected: Place, rough: boolean) {
      const range = trim(draft.texts[selected.field]!, selected);
      if (!range) return set({ chosen: null });
      const place = placeOf(selected.field, range);
      const [beneath, ...others] = spansOver(draft.result, place);
      if (beneath && rough) return click(place);
      if (focus.armed) return apply(place, focus.armed);
      const resizes = editable && beneath && !others.length && !spanAt(draft.result, place);
      if (resizes) draft.mark(place, beneath.label, true);
      set({ chosen: place, resized: resizes ? place : null });
    },

    /** Moves an edge of what is chosen. A span stops at its neighbours. */
    resize(edge: keyof Range, step: 1 | -1) {
      const { chosen } = focus;
      const range = chosen && moveEdge(draft.texts[chosen.field]!, chosen, edge, step);
      if (!editable || !range) return;
      const place = placeOf(chosen.field, range);
      const span = spanAt(draft.result, chosen);
      if (span && spansOver(draft.result, place).length > 1) return;
      if (span) draft.mark(place, span.label, true);
      set({ chosen: place, resized: span ? place : null });
    },

    /** Gives the chosen name or facility to another person. */
    move(to: Destination) {
      const { chosen } = focus;
      if (editable && chosen) draft.editLater((result) => move(result, chosen, to, async (tried) => draft.within(chosen.field, await draft.outputs(tried))));
    },

    travel(direction: "undo" | "redo") {
      if (!editable) return;
      draft[direction]();
      set({ chosen: null });
    },
  };
}
