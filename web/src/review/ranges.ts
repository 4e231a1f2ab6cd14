// Stretches of text, counted in code points as the API counts them.

export interface Range { start: number; end: number }
/** A range in one of a record's fields. */
export interface Place extends Range { field: number }
/** A text as a list of its code points. */
export type Chars = readonly string[];

export const overlaps = (a: Range, b: Range) => a.start < b.end && b.start < a.end;
export const contains = (a: Range, b: Range) => a.start <= b.start && b.end <= a.end;
export const sameRange = (a: Range, b: Range) => a.start === b.start && a.end === b.end;
export const samePlace = (a: Place, b: Place) => a.field === b.field && sameRange(a, b);
export const byPosition = (a: Place, b: Place) => a.field - b.field || a.start - b.start || a.end - b.end;
export const placeOf = (field: number, { start, end }: Range): Place => ({ field, start, end });
export const slice = (chars: Chars, range: Range) => chars.slice(range.start, range.end).join("");

/** The index of the first item that passes a test which all later items pass too, or the length. */
export function firstWhere<T>(items: readonly T[], test: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle]!)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Those of some sorted, disjoint ranges that overlap another. */
export function overlapping<T extends Range>(sorted: readonly T[], range: Range): T[] {
  return sorted.slice(firstWhere(sorted, (r) => r.end > range.start), firstWhere(sorted, (r) => r.start >= range.end));
}

const isBlank = (char = "") => /[\s\u200b]/.test(char);
// Accents, variation selectors and half-width voicing marks belong to the character before them.
const isAttached = (char = "") => /[\p{M}\uff9e\uff9f]/u.test(char);

/** The visible part of a range, or null if it has none. */
export function trim(chars: Chars, { start, end }: Range): Range | null {
  while (start < end && isBlank(chars[start])) start++;
  while (start < end && isBlank(chars[end - 1])) end--;
  if (start >= end) return null;
  while (start > 0 && isAttached(chars[start])) start--;
  while (isAttached(chars[end])) end++;
  return { start, end };
}

/** Moves one edge by a visible character. It returns null where there is no room. */
export function moveEdge(chars: Chars, range: Range, edge: keyof Range, step: 1 | -1): Range | null {
  for (let at = range[edge] + step; at >= 0 && at <= chars.length; at += step) {
    const moved = trim(chars, { ...range, [edge]: at });
    if (!moved || !sameRange(moved, range)) return moved;
  }
  return null;
}

/** Every place of a string, whatever its letter case or width. */
export function find(chars: Chars, query: string): Range[] {
  const fold = (text: string) => text.normalize("NFKD").toLowerCase();
  const wanted = fold(query.trim());
  if (!wanted) return [];
  const folded = chars.map(fold);
  const origins = folded.flatMap((char, at) => Array<number>(char.length).fill(at));
  const text = folded.join("");
  const found: Range[] = [];
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + wanted.length)) {
    const range = trim(chars, { start: origins[at]!, end: origins[at + wanted.length - 1]! + 1 });
    if (range && range.start >= (found.at(-1)?.end ?? 0)) found.push(range);
  }
  return found;
}

/** The place after or before another among sorted ones, going round at the ends. */
export function neighbour(sorted: readonly Place[], from: Place | null, step: 1 | -1): Place | undefined {
  if (step > 0) return (from && sorted.find((place) => byPosition(place, from) > 0)) ?? sorted[0];
  return (from && sorted.filter((place) => byPosition(place, from) < 0).at(-1)) ?? sorted.at(-1);
}

/** Sorts ranges, and joins those that touch. */
export function joined(ranges: readonly Range[]): Range[] {
  const all: Range[] = [];
  for (const { start, end } of [...ranges].sort((a, b) => a.start - b.start)) {
    const last = all.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else all.push({ start, end });
  }
  return all;
}

/** What some sorted, disjoint ranges leave of another. */
export function without(range: Range, sorted: readonly Range[]): Range[] {
  const cuts = overlapping(sorted, range);
  return [...cuts, undefined].map((cut, i) => ({ start: cuts[i - 1]?.end ?? range.start, end: cut?.start ?? range.end })).filter((rest) => rest.start < rest.end);
}
