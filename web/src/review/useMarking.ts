// What is chosen on screen, and what gestures and keys do to the draft.
import { useMemo, useRef, useState } from "preact/hooks";
import type { Label, Review } from "../api/types";
import type { Editing } from "./editing";
import { mark, remove, spanAt, spansOver } from "./edits";
import { type Destination, move } from "./people";
import { byPosition, find, moveEdge, neighbour, overlapping, type Place, placeOf, type Range, trim } from "./ranges";

/** What the screen shows. records has the first field of each, if the fields are those of several. */
export type Shown = Pick<Review, "fields" | "nearMisses" | "editable"> & { records?: number[] };
export type Marking = ReturnType<typeof useMarking>;

interface Focus {
  /** A span, a near miss or selected text. */
  chosen: Place | null;
  /** The label that the next selection or click gets. It is used once, so that a look at a span never relabels it. */
  armed: Label | null;
  filter: Label | null;
  /** null while the search box is closed. */
  query: string | null;
}

const nothing: Focus = { chosen: null, armed: null, filter: null, query: null };

export function useMarking(review: Shown, draft: Editing, editable: boolean) {
  // Keys can come faster than renders, so actions read and write one object at once.
  const focus = useRef({ ...nothing }).current;
  const [, setRevision] = useState(0);
  // Where the arrow keys go on from, once the chosen place has been dealt with.
  const cursor = useRef<Place | null>(null);
  const set = (change: Partial<Focus>) => {
    Object.assign(focus, change);
    cursor.current = focus.chosen ?? cursor.current;
    setRevision((n) => n + 1);
  };

  const nearMisses = useMemo(() => review.fields.map((_, field) =>
    (review.nearMisses[field] ?? []).filter((miss) => !spansOver(draft.result, placeOf(field, miss)).length)), [draft.result]);
  const matches = useMemo(() => review.fields.map((field, i) =>
    (focus.query && field.treatment === "text" ? find(draft.texts[i]!, focus.query) : [])), [focus.query]);

  const goTo = (ranges: Range[][], step: 1 | -1) => {
    const places = ranges.flatMap((list, field) => list.map((range) => placeOf(field, range))).sort(byPosition);
    const chosen = neighbour(places, cursor.current, step);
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
    focus, nearMisses, matches, set, click, removeAt,
    clear: () => set(nothing),
    removeChosen: () => focus.chosen && spanAt(draft.result, focus.chosen) && removeAt(focus.chosen),
    nextNearMiss: () => goTo(nearMisses, 1),
    nextMatch: () => goTo(matches, 1),

    /** Goes through spans and near misses, or the spans of the filter's label. */
    step: (step: 1 | -1) => goTo(draft.result.spans.map((spans, field) =>
      (focus.filter ? spans.filter((span) => span.label === focus.filter) : [...spans, ...nearMisses[field]!])), step),

    /** Labels what is chosen, or arms the label for the next gesture. */
    label(label: Label) {
      if (!editable) return;
      if (focus.chosen) apply(focus.chosen, label);
      else set({ armed: focus.armed === label ? null : label });
    },

    /** Takes selected text. A double or triple click is too rough a gesture to resize a span. */
    select(selected: Place, rough: boolean) {
      const range = trim(draft.texts[selected.field]!, selected);
      if (!range) return set({ chosen: null });
      const place = placeOf(selected.field, range);
      const [beneath, ...others] = spansOver(draft.result, place);
      if (beneath && rough) return click(place);
      if (focus.armed) return apply(place, focus.armed);
      if (editable && beneath && !others.length && !spanAt(draft.result, place)) draft.mark(place, beneath.label, true);
      set({ chosen: place });
    },

    /** Moves an edge of what is chosen. A span stops at its neighbours. */
    resize(edge: keyof Range, step: 1 | -1) {
      const { chosen } = focus;
      const range = chosen && moveEdge(draft.texts[chosen.field]!, chosen, edge, step);
      if (!editable || !range) return;
      const place = placeOf(chosen.field, range);
      const span = spanAt(draft.result, chosen);
      if (span && spansOver(draft.result, place).length > 1) return;
      if (span) draft.edit(mark(draft.result, place, span.label));
      set({ chosen: place });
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
