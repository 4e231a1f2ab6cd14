// Text that the reviewer has confirmed in the subject's other records is shown quietly, and paging passes over it.
import { messages } from "../shared/i18n";
import "./carried.css";
import { type Chars, joined, type Range, without } from "./ranges";
import type { Layer } from "./TextView";

const t = messages({
  en: {
    some: "You have confirmed the grey text ({share}%) word for word in another record of this subject, and your marks there are kept. Read the rest: Enter goes to it.",
    all: "You have confirmed all of this text word for word in other records of this subject, and your marks there are kept.",
  },
  ja: {
    some: "灰色の部分（{share}%）は、同じ対象者の別のレコードであなたが確定した文と同じです。そのときのマークを引き継いでいます。Enter で新しい部分へ進みます。",
    all: "本文はすべて、同じ対象者の別のレコードであなたが確定した文と同じです。そのときのマークを引き継いでいます。",
  },
});

const lengthOf = (ranges: readonly Range[]) => ranges.reduce((sum, { start, end }) => sum + end - start, 0);

/** The text of a field that is not carried, without stretches that are only blank. */
const newIn = (chars: Chars, carried: readonly Range[]) =>
  without({ start: 0, end: chars.length }, carried).filter(({ start, end }) => chars.slice(start, end).some((char) => char.trim()));

/** The layers of a field, in a record of which something is carried. */
export function carriedLayers(chars: Chars, carried: readonly Range[]): Layer[] {
  return [{ class: "is-carried", ranges: carried }, { class: "is-new", ranges: newIn(chars, carried) }];
}

/** texts has the free text of each field, and nothing for the others. */
export function CarriedNote({ texts, carried }: { texts: Chars[]; carried: Range[][] }) {
  const quiet = lengthOf(carried.flat());
  const fresh = lengthOf(texts.flatMap((chars, field) => newIn(chars, carried[field] ?? [])));
  return <p class="carried-note">{fresh ? t("some", { share: Math.floor((100 * quiet) / (quiet + fresh)) }) : t("all")}</p>;
}

/** The parts of a scrolling element that need not be read, in shares of its height. */
export function carriedShares(scroller: HTMLElement): Range[] {
  const top = scroller.getBoundingClientRect().top - scroller.scrollTop;
  const shareOf = (element: Element): Range => {
    const box = element.getBoundingClientRect();
    return { start: (box.top - top) / scroller.scrollHeight, end: (box.bottom - top) / scroller.scrollHeight };
  };
  return [...scroller.querySelectorAll(".review-field")].filter((field) => field.querySelector(".is-carried"))
    .flatMap((field) => without(shareOf(field), joined([...field.querySelectorAll(".is-new")].map(shareOf))));
}
