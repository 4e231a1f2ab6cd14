import type { Result, Span } from "../api/types";
import { spansOver } from "./edits";
import { t } from "./messages";
import { pointerTo, sameWith, targetOf } from "./people";
import { type Chars, placeOf, slice } from "./ranges";

/** Says who a reviewer took a span of their result for, if they moved it. */
export function moveText(texts: Chars[], result: Result, field: number, span: Span): string | undefined {
  if (!span.with) return undefined;
  const isName = span.label === "NAME";
  if (sameWith(span.with, pointerTo(placeOf(field, span)))) return t(isName ? "ownPerson" : "ownFacility");
  const at = targetOf(span.with);
  const chars = texts[at.field] ?? [];
  // A column has no span. Two people may be written alike, so a mention comes with what follows it.
  const target = spansOver(result, at)[0];
  const text = target ? `${slice(chars, { start: target.start, end: target.end + 4 }).split("\n")[0]}…` : chars.join("").trim();
  return t(isName ? "samePerson" : "sameFacility", { text });
}
