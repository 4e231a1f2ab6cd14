// What a reviewer can do to a result. Nothing here changes its arguments, and
// every field's spans stay sorted and without overlaps.
import type { Label, Result, Span } from "../api/types";
import { isProtected } from "./labels";
import { type Chars, contains, overlapping, overlaps, type Place, type Range, sameRange, slice } from "./ranges";

const byReviewer = ({ start, end }: Range, label: Label): Span => ({ start, end, label, score: 1, reason: "reviewer" });
/** A mark that takes the place of another with its label is still the same person. */
function inPlaceOf(former: Span[], range: Range, label: Label): Span {
  const to = former.find((span) => span.label === label && span.with)?.with;
  return { ...byReviewer(range, label), ...(to && { with: to }) };
}
const inOrder = (spans: Span[]) => spans.sort((a, b) => a.start - b.start);

function withField(result: Result, field: number, change: (spans: Span[]) => Span[]): Result {
  return { ...result, spans: result.spans.map((spans, i) => (i === field ? change(spans) : spans)) };
}

/** The spans that share a character with a place. */
export const spansOver = (result: Result, place: Place) => overlapping(result.spans[place.field] ?? [], place);
/** The span that covers exactly this place. */
export const spanAt = (result: Result, place: Place) => spansOver(result, place).find((span) => sameRange(span, place));

/** Labels a place, instead of whatever overlapped it. */
export function mark(result: Result, place: Place, label: Label): Result {
  if (spanAt(result, place)?.label === label) return result;
  return replaceSpans(result, place, [inPlaceOf(spansOver(result, place), place, label)]);
}

/** Puts some spans instead of all that overlap a place. */
export function replaceSpans(result: Result, place: Place, others: Span[]): Result {
  return withField(result, place.field, (spans) => inOrder([...spans.filter((span) => !overlaps(span, place)), ...others]));
}

export function remove(result: Result, place: Place): Result {
  if (!spanAt(result, place)) return result;
  return withField(result, place.field, (spans) => spans.filter((span) => !sameRange(span, place)));
}

/**
 * Marks a string's other occurrences. They replace shorter spans within them and
 * follow a change of label from `former`, except that an identifier is never made
 * a protected term unseen: the same word may be a drug here and a patient there.
 */
export function markOccurrences(result: Result, occurrences: Range[][], label: Label, former?: Label): Result {
  const givesWay = (span: Span, to: Range) => {
    if (isProtected(label) && !isProtected(span.label)) return false;
    if (sameRange(span, to)) return span.label === former && former !== label && !isProtected(label);
    return contains(to, span) && (span.reason !== "reviewer" || span.label === label);
  };
  const spans = result.spans.map((present, field) => {
    const added: Span[] = [];
    const replaced = new Set<Span>();
    for (const range of occurrences[field] ?? []) {
      const beneath = overlapping(present, range);
      if (range.start < (added.at(-1)?.end ?? 0) || !beneath.every((span) => givesWay(span, range))) continue;
      added.push(inPlaceOf(beneath, range, label));
      for (const span of beneath) replaced.add(span);
    }
    return added.length ? inOrder([...present.filter((span) => !replaced.has(span)), ...added]) : present;
  });
  return spans.some((list, field) => list !== result.spans[field]) ? { ...result, spans } : result;
}

// The server decides which identifiers are equal. This only finds the entry to edit.
const keyOf = (text: string) => text.normalize("NFKC").toLowerCase().replace(/\s/g, "");

export const overrideOf = (result: Result, original: string) => result.overrides.find((o) => keyOf(o.original) === keyOf(original));

/** Sets the replacement of an identifier and its equals. null gives it back to the table. */
export function override(result: Result, original: string, replacement: string | null): Result {
  const others = result.overrides.filter((o) => keyOf(o.original) !== keyOf(original));
  return { ...result, overrides: replacement === null ? others : [...others, { original, replacement }] };
}

/** Drops the replacements of strings that are no longer marked, which nobody could see or take back. */
export function withoutStrayOverrides(result: Result, texts: Chars[]): Result {
  if (!result.overrides.length) return result;
  const marked = new Set(result.spans.flatMap((spans, field) =>
    spans.filter((span) => !isProtected(span.label)).map((span) => keyOf(slice(texts[field] ?? [], span)))));
  const overrides = result.overrides.filter((o) => marked.has(keyOf(o.original)));
  return overrides.length === result.overrides.length ? result : { ...result, overrides };
}

/** Whether two results decide the same, whatever their scores and reasons. */
export function sameDecision(a: Result, b: Result): boolean {
  const decision = (result: Result) => JSON.stringify([
    result.spans.map((spans) => spans.map((span) => [span.start, span.end, span.label, span.with?.field, span.with?.start])),
    result.overrides.map((o) => [o.original, o.replacement]),
  ]);
  return decision(a) === decision(b);
}
