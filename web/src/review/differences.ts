// Settling a dispute's differences in a result. Nothing here changes its arguments.
import type { Difference, Dispute, Result, Span, Version } from "../api/types";
import type { Draft } from "./draft";
import { override, overrideOf, replaceSpans, spansOver } from "./edits";
import { sameWith } from "./people";
import { sameRange } from "./ranges";

const sameMark = (a: Span, b: Span) => sameRange(a, b) && a.label === b.label && sameWith(a.with, b.with);
const originalOf = (difference: Difference) => difference.versions.find((version) => version.override)?.override?.original ?? "";

/** Gives a result one side's version of a difference. */
export function pick(result: Result, difference: Difference, version: Version): Result {
  if (difference.kind === "spans") return replaceSpans(result, difference, version.spans);
  return override(result, version.override?.original ?? originalOf(difference), version.override?.replacement ?? null);
}

export function follows(result: Result, difference: Difference, version: Version): boolean {
  if (difference.kind === "replacement") return overrideOf(result, originalOf(difference))?.replacement === version.override?.replacement;
  const spans = spansOver(result, difference);
  return spans.length === version.spans.length && spans.every((span, i) => sameMark(span, version.spans[i]!));
}

/** Whether each difference is settled: by a pick, or by an edit that left the side which the draft began as. */
export function settledIn(draft: Draft, { sides, differences }: Dispute): boolean[] {
  const start = Math.max(sides.findIndex((side) => side.own), 0);
  return differences.map((difference, i) => draft.picked.includes(i) || !follows(draft.result, difference, difference.versions[start]!));
}

/** The first open difference from an index on, going round at the end, or -1. */
export function nextOpen(settled: boolean[], from: number): number {
  const later = settled.indexOf(false, from);
  return later < 0 ? settled.indexOf(false) : later;
}
