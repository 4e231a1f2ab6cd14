// Finds text that was hidden and is readable now.
import type { Result, Span } from "../api/types";
import { isProtected } from "./labels";
import { type Chars, joined, type Range, trim, without } from "./ranges";

const hiding = (spans: Span[] = []) => spans.filter((span) => !isProtected(span.label));

/** For each field, what some spans hid and a result leaves readable. The spans may overlap. */
export function exposed(texts: Chars[], before: Span[][], now: Result): Range[][] {
  return texts.map((chars, field) => {
    if (before[field] === now.spans[field]) return [];
    const still = hiding(now.spans[field]);
    return joined(hiding(before[field])).flatMap((range) => without(range, still)).flatMap((range) => trim(chars, range) ?? []);
  });
}
