// A record's fields, as original and as output.
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Field, Label, Output, Span } from "../api/types";
import { labelName, problemText } from "../shared/i18n";
import type { View } from "./Bars";
import { endsOutside, lineEnds } from "./blocks";
import { carriedLayers, CarriedNote } from "./Carried";
import type { Editing } from "./editing";
import { spanAt } from "./edits";
import { Exposed } from "./Exposed";
import { isProtected } from "./labels";
import { t } from "./messages";
import { toOutput } from "./outputs";
import { pageCaption, Pages } from "./page/Pages";
import { type Chars, type Place, type Range, sameRange, slice } from "./ranges";
import { type Layer, type Mark, TextView } from "./TextView";
import { useGestures } from "./useGestures";
import type { Marking, Shown } from "./useMarking";
import type { Preview } from "./usePreview";

interface Props {
  scroller: RefObject<HTMLDivElement>;
  review: Shown;
  draft: Editing;
  marking: Marking;
  preview: Preview;
  view: View;
  tryingTable: boolean;
  onHint: (text: string) => void;
}

export function Fields(props: Props) {
  const { scroller, review, draft, marking, preview, view, tryingTable } = props;
  const { chosen, filter } = marking.focus;
  const onMouseDown = useGestures(props);
  useLayoutEffect(() => {
    if (chosen) scroller.current?.querySelector(".is-chosen, .is-selected")?.scrollIntoView({ block: "nearest" });
  }, [chosen, view]);
  // Unmarked text that was clicked on a PDF's page. It is only shown, so that no key labels a whole line.
  const [pointed, setPointed] = useState<Place | null>(null);
  useLayoutEffect(() => void (chosen && setPointed(null)), [chosen]);
  useLayoutEffect(() => void (pointed && scroller.current?.querySelector(".is-pointed")?.scrollIntoView({ block: "nearest" })), [pointed]);
  const onPageClick = (place: Place, marked: boolean) => {
    if (marked) return marking.click(place);
    marking.set({ chosen: null });
    setPointed(place);
  };

  const carried = review.carried?.some((stretches) => stretches.length) ? review.carried : undefined;
  const records = review.records ?? [0];
  const context = (n: number) => <ContextStrip key={`context ${n}`} fields={review.fields.slice(records[n], records[n + 1])} outputs={preview.outputs.slice(records[n], records[n + 1])} />;
  const texts = (n: number) => review.fields.slice(records[n], records[n + 1]).map((field, i) => ({ field, index: records[n]! + i }))
    .filter(({ field }) => field.treatment === "text" && field.text.trim()).map(({ field, index }) => (
      <TextField key={index} field={field} index={index} chars={draft.texts[index]!} spans={draft.result.spans[index]!}
        output={preview.outputs[index]} nearMisses={marking.nearMisses[index]!} matches={marking.matches[index]!}
        justExposed={marking.justExposed[index]!} wasHidden={marking.wasHidden[index]!} carried={carried?.[index]}
        chosen={chosen?.field === index ? chosen : null} selected={chosen?.field === index && !spanAt(draft.result, chosen)}
        pointed={pointed?.field === index ? pointed : null} page={review.pages?.find((page) => page.field === index)?.number}
        filter={filter} view={view} editable={review.editable} />
    ));
  const text = (
    <div ref={scroller} class={`review-text view-${view}`} tabIndex={0} role="region" aria-label={t("text")} data-current={preview.current} onMouseDown={onMouseDown}>
      <div>
        {context(0)}
        {carried && <CarriedNote texts={draft.texts.map((chars, i) => (review.fields[i]!.treatment === "text" ? chars : []))} carried={carried} />}
        <div class={`review-columns view-${view}`}>
          {view !== "output" && <h2>{t("original")}</h2>}
          {view !== "original" && (
            <h2>
              {t("output")}
              {preview.error ? <small class="danger" role="alert">{t("outdated", { problem: problemText(preview.error) })}</small>
                : !preview.current ? <small class="review-updating">{t("updating")}</small> : tryingTable && <small>{t("tryingTable")}</small>}
            </h2>
          )}
        </div>
        {records.flatMap((_, n) => [n > 0 && context(n), ...texts(n)])}
      </div>
    </div>
  );
  const pages = review.pages && <Pages pages={review.pages} texts={draft.texts} spans={draft.result.spans} current={chosen ?? pointed} filter={filter} onClick={onPageClick} />;
  return <>{pages ? <div class="with-pages">{pages}{text}</div> : text}<Exposed scroller={scroller} texts={draft.texts} ranges={marking.justExposed} onTakeBack={() => marking.takeBack()} /></>;
}

/** The fields that are not free text, and so need no action. */
export function ContextStrip({ fields, outputs }: { fields: Field[]; outputs: Output[] }) {
  const context = fields.map((field, i) => ({ field, i })).filter(({ field }) => field.treatment !== "text" && field.text.trim());
  const list = (some: typeof context) => <dl class="review-context">{some.map(({ field, i }) => <ContextField key={i} field={field} output={outputs[i]} />)}</dl>;
  const columns = context.filter(({ field }) => !field.typed);
  // A message repeats its identifiers, and its codes are of no concern to a reviewer.
  const typed = [...new Map(context.filter(({ field }) => field.typed && field.treatment !== "keep").map((each) => [`${each.field.column}\n${each.field.text}`, each])).values()];
  const names = new Set(typed.filter(({ field }) => field.treatment === "NAME").map(({ field }) => field.text));
  return (
    <>
      {columns.length > 0 && list(columns)}
      {typed.length > 0 && (
        <details class="review-typed">
          <summary>{t("typed", { n: typed.length })}<span>{[...names].join(" ")}</span></summary>
          {list(typed)}
        </details>
      )}
    </>
  );
}

function ContextField({ field, output }: { field: Field; output: Output | undefined }) {
  const { treatment } = field;
  return (
    <div>
      <dt>{field.column}</dt>
      <dd>
        {treatment === "drop" ? <s title={t("dropped")}>{field.text}</s> : <span title={treatment === "keep" ? t("kept") : undefined}>{field.text}</span>}
        {!!output?.replacements.length && <span class={`review-context-output label-${treatment}`}>{output.text || t("deleted")}</span>}
      </dd>
    </div>
  );
}

interface TextFieldProps {
  field: Field;
  index: number;
  chars: Chars;
  spans: Span[];
  output: Output | undefined;
  nearMisses: Span[];
  /** Set if anything is carried in the record. */
  carried: Range[] | undefined;
  matches: Range[];
  /** Readable since the last edit, and since the record was opened. */
  justExposed: Range[];
  wasHidden: Range[];
  chosen: Range | null;
  /** Whether chosen is bare text rather than a span. */
  selected: boolean;
  pointed: Range | null;
  /** The number of the PDF's page whose text this is. */
  page: number | undefined;
  filter: Label | null;
  view: View;
  editable: boolean;
}

function TextField({ field, index, chars, spans, output, nearMisses, matches, justExposed, wasHidden, carried, chosen, selected, pointed, page, filter, view, editable }: TextFieldProps) {
  const lines = useMemo(() => lineEnds(chars), [chars]);
  const drawing = [spans, nearMisses, matches, justExposed, wasHidden, carried, chosen, pointed, filter, labelName("NAME")];
  const layers: Layer[] = [
    ...(carried ? carriedLayers(chars, carried) : []),
    { class: "near-miss", ranges: nearMisses },
    { class: "is-match", ranges: matches },
    { class: "was-hidden", ranges: wasHidden },
    { class: "is-exposed", ranges: justExposed },
    { class: "is-pointed", ranges: pointed ? [pointed] : [] },
    { class: "is-selected", ranges: chosen && selected ? [chosen] : [] },
  ];
  const markOf = (span: Span): Mark => ({
    start: span.start, end: span.end, caption: labelName(span.label), remove: editable ? t("remove") : undefined,
    class: [
      `label-${span.label}`, isProtected(span.label) && "is-protected",
      chosen && sameRange(chosen, span) && "is-chosen", filter && filter !== span.label && "is-dimmed",
    ].filter(Boolean).join(" "),
  });

  const original = useMemo(() => view !== "output" && (
    <TextView field={index} side="original" chars={chars} ends={endsOutside(lines, spans)} marks={spans.map(markOf)} layers={layers} />
  ), [...drawing, view]);

  const replaced = useMemo(() => {
    if (view === "original" || !output) return null;
    const marks = output.replacements.map(({ span, start, end }): Mark => {
      const mark = { ...markOf(span), id: String(span.start), start, end, title: t("originalIs", { text: slice(chars, span) }) };
      return start < end ? mark : { ...mark, class: `${mark.class} is-deleted`, caption: `${mark.caption} ${t("deleted")}` };
    });
    const ends = endsOutside(lines, output.replacements.map((r) => r.span)).map((end) => toOutput(output, end));
    const moved = layers.map((layer) => ({ ...layer, ranges: layer.ranges.map((r) => ({ start: toOutput(output, r.start), end: toOutput(output, r.end) })) }));
    return <TextView field={index} side="output" chars={Array.from(output.text)} ends={ends} marks={marks} layers={moved} />;
  }, [...drawing, view, output]);

  return (
    <section class={`review-field${field.kind === "key" ? " is-key" : ""}`}>
      {page ? <h3>{pageCaption(page)}</h3> : field.column && field.kind !== "key" && <h3>{field.column}</h3>}
      <div class="review-pair">{original}{replaced}</div>
    </section>
  );
}
