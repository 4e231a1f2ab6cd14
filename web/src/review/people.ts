// Who is who in a record, and moving a mention to another person. Nothing here changes its arguments.
import type { Label, Output, Result, Span } from "../api/types";
import { spanAt, spansOver } from "./edits";
import { type Place, placeOf, samePlace, slice } from "./ranges";

type With = Span["with"];

/** A name or facility in the text or, without a span, in a column. */
export interface Mention extends Place { span: Span | undefined }
export interface Person { number: number; label: Label; role: string | undefined; pseudonym: string; mentions: Mention[] }
/** The next person in turn, somebody of its own, or the person who is mentioned at a place. */
export type Destination = "next" | "own" | Place;

export const isPersonal = (label: Label) => label === "NAME" || label === "FACILITY";
export const sameWith = (a: With, b: With) => a?.field === b?.field && a?.start === b?.start;
/** The API counts these fields from 1. */
export const pointerTo = ({ field, start }: Place): With => ({ field: field + 1, start });
const pointerAt = (mention: Mention) => pointerTo(mention.span ? mention : { ...mention, start: 0 });
export const targetOf = (to: NonNullable<With>): Place => ({ field: to.field - 1, start: to.start, end: to.start + 1 });
export const personAt = (people: Person[], place: Place) => people.find((person) => person.mentions.some((mention) => samePlace(mention, place)));

/** The people and facilities of a result's outputs, by their first mentions. */
export function peopleOf(result: Result, outputs: Output[]): Person[] {
  const people = new Map<number, Person>();
  outputs.forEach((output, field) => {
    const chars = Array.from(output.text);
    for (const made of output.replacements) {
      const span = spansOver(result, placeOf(field, made.span)).find((each) => each.label === made.span.label);
      // Outputs may be an edit behind the result.
      if (!made.person || (!span && made.span.reason !== "column")) continue;
      const person = people.get(made.person) ?? { number: made.person, label: made.span.label, role: made.role, pseudonym: slice(chars, made), mentions: [] };
      person.mentions.push({ ...placeOf(field, span ?? made.span), span });
      people.set(made.person, person);
    }
  });
  return [...people.values()];
}

function mapSpans(result: Result, change: (span: Span, place: Place) => With): Result {
  let changed = false;
  const spans = result.spans.map((list, field) => list.map((span) => {
    const to = change(span, placeOf(field, span));
    if (sameWith(to, span.with)) return span;
    changed = true;
    const next: Span = { ...span };
    if (to) next.with = to;
    else delete next.with;
    return next;
  }));
  return changed ? { ...result, spans } : result;
}

const setWith = (result: Result, place: Place, to: With) => mapSpans(result, (span, at) => (samePlace(at, place) ? to : span.with));

/** Moves point at a person's first mention that was not moved to them, so that reviewers who make the same move agree. */
function anchorOf(mentions: Mention[]): With {
  const first = mentions.find((mention) => !mention.span?.with || sameWith(mention.span.with, pointerTo(mention)));
  return first && pointerAt(first);
}

/** Moves a mention. It asks for the outputs without that move, which show where the machine would put it. */
export async function move(result: Result, place: Place, to: Destination, outputsOf: (result: Result) => Promise<Output[]>): Promise<Result> {
  const span = spanAt(result, place);
  if (!span || !isPersonal(span.label)) return result;
  const ask = async (to: With) => {
    const tried = setWith(result, place, to);
    return peopleOf(tried, await outputsOf(tried));
  };
  const self = pointerTo(place);
  const everybody = await ask(undefined);
  const home = personAt(everybody, place);
  if (!home) return result;
  const others = home.mentions.filter((mention) => !samePlace(mention, place));
  // A lone mention may still be somebody of an earlier record. Then setting it apart adds a person.
  const highest = (people: Person[]) => Math.max(...people.map((person) => person.number));
  const own = others.length || highest(await ask(self)) > highest(everybody) ? self : undefined;

  const pointerFor = (person: Person | undefined) => (person && person !== home ? anchorOf(person.mentions) : undefined);
  const turns = [...everybody.filter((person) => person.label === span.label).map(pointerFor), ...(own ? [own] : [])];
  const now = span.with && !sameWith(span.with, self) ? pointerFor(everybody.find((person) => person.mentions.some((each) => sameWith(pointerAt(each), span.with)))) : span.with;
  const pointer = to === "own" ? own : to === "next" ? turns[(turns.findIndex((each) => sameWith(each, now)) + 1) % turns.length] : pointerFor(personAt(everybody, to));
  if (sameWith(pointer, span.with)) return result;

  // Those that were moved to this mention stay with their person, or together.
  let heir = span.with ? undefined : anchorOf(others);
  return mapSpans(result, (each, at) => (samePlace(at, place) ? pointer : sameWith(each.with, self) ? (heir ??= pointerTo(at)) : each.with));
}

/** After an edit, moves follow a mention that was resized, and are dropped with one that is gone or has another label. */
export function withMendedMoves(before: Result, after: Result): Result {
  return mapSpans(after, (span) => {
    const at = span.with && targetOf(span.with);
    const former = at && spansOver(before, at)[0];
    if (!former) return span.with;
    const target = spansOver(after, placeOf(at.field, former)).find((each) => each.label === span.label);
    return target && pointerTo(placeOf(at.field, target));
  });
}
