import { api } from "../api/client";
import type { Label, Result } from "../api/types";
import { mark, spansOver } from "./edits";
import { isProtected } from "./labels";
import { contains, type Place, placeOf } from "./ranges";

/** Marks a place together with whatever it overlaps, unless an identifier covers it already. */
function cover(result: Result, place: Place, label: Label): Result {
  const over = spansOver(result, place);
  if (over.some((span) => contains(span, place) && !isProtected(span.label))) return result;
  return mark(result, { field: place.field, start: Math.min(place.start, over[0]?.start ?? Infinity), end: Math.max(place.end, over.at(-1)?.end ?? 0) }, label);
}

/** Reopens a record with a string marked, at a place and wherever else it stands there, and with any other places. */
export async function reopenMarked(ids: { project: number; record: number }, place: Place, label: Label, others: (Place & { label: Label })[] = []): Promise<void> {
  const { editable, version, result } = await api("POST /projects/{project}/records/{record}/reopen", ids);
  if (!editable) return;
  const { spans } = await api("POST /projects/{project}/records/{record}/occurrences", { ...ids, body: { ...place, label } });
  const places = [place, ...spans.flatMap((list, field) => list.map((span) => placeOf(field, span)))];
  const marks = [...places.map((each) => ({ ...each, label })), ...others];
  await api("PUT /projects/{project}/records/{record}/draft", { ...ids, body: { version, result: marks.reduce((marked, each) => cover(marked, each, each.label), result) } });
}
