// Carries offsets between a field's original and its output.
import type { Output } from "../api/types";
import { firstWhere, type Range } from "./ranges";

/** An offset inside a replaced span lands at the end of its replacement. */
export function toOutput({ replacements }: Output, offset: number): number {
  const last = replacements[firstWhere(replacements, (r) => r.span.start >= offset) - 1];
  return last ? last.end + Math.max(0, offset - last.span.end) : offset;
}

/** A range that takes part of a replacement stands for the whole of its original. */
export function toOriginal({ replacements }: Output, range: Range): Range {
  const atStart = replacements[firstWhere(replacements, (r) => r.start > range.start) - 1];
  const atEnd = replacements[firstWhere(replacements, (r) => r.start >= range.end) - 1];
  let { start, end } = range;
  if (atStart) start = start < atStart.end ? atStart.span.start : atStart.span.end + start - atStart.end;
  if (atEnd) end = atEnd.span.end + Math.max(0, end - atEnd.end);
  return { start, end };
}
