// The side panel of who is who: each person and facility with their mentions.
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Output } from "../api/types";
import { KeyButton } from "./Bars";
import type { Editing } from "./editing";
import { t } from "./messages";
import { type Mention, peopleOf, type Person, personAt } from "./people";
import { placeOf, samePlace, slice } from "./ranges";
import type { Marking } from "./useMarking";

const roles = ["patient", "family", "doctor", "nurse", "staff"] as const;
const namesFirst = (a: Person, b: Person) => Number(b.label === "NAME") - Number(a.label === "NAME");

export function PeoplePanel({ draft, marking, outputs, editable }: { draft: Editing; marking: Marking; outputs: Output[]; editable: boolean }) {
  const people = useMemo(() => peopleOf(draft.result, outputs).sort(namesFirst), [draft.result, outputs]);
  const { chosen } = marking.focus;
  const current = chosen ? personAt(people, chosen) : undefined;
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" }), [chosen, current]);
  if (!people.length) return null;

  const moving = editable ? current?.label : undefined;
  const textOf = (mention: Mention) => slice(draft.texts[mention.field]!, mention);
  return (
    <section class="review-panel review-people">
      <h2>{t("people")} {moving && <KeyButton class="quiet small" name="next-person" keyName="A" onClick={() => marking.move("next")}>{t("nextPerson")}</KeyButton>}</h2>
      <ul ref={list}>
        {people.map((person) => {
          const role = roles.find((each) => each === person.role);
          // A message repeats its columns.
          const columns = new Set(person.mentions.filter((mention) => !mention.span).map(textOf));
          return (
            <li key={person.number} class={`label-${person.label}`} aria-current={person === current}>
              <b>{person.pseudonym || t("deleted")}</b>
              {role && <small>{t(role)}</small>}
              <div>
                {[...columns].map((text) => <span key={text}>{text}</span>)}
                {person.mentions.map((mention) => mention.span && (
                  <button key={`${mention.field}:${mention.start}`} type="button" class={mention.span.with && "is-moved"} title={mention.span.with && t("moved")}
                    aria-pressed={!!chosen && samePlace(chosen, mention)} onClick={() => marking.set({ chosen: placeOf(mention.field, mention) })}>
                    {textOf(mention)}
                  </button>
                ))}
              </div>
              {person.label === moving && person !== current && <button type="button" name="move-here" onClick={() => marking.move(person.mentions[0]!)}>{t("moveHere")}</button>}
              {moving && person === current && <button type="button" name="own-person" onClick={() => marking.move("own")}>{t(moving === "NAME" ? "somebodyElse" : "anotherFacility")}</button>}
            </li>
          );
        })}
      </ul>
    </section>
  );
}
