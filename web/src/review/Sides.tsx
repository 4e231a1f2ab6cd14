// The whole record once for each side of a dispute, with only the differences in colour.
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Dispute, Review, Side } from "../api/types";
import { labelName } from "../shared/i18n";
import { endsOutside, lineEnds } from "./blocks";
import { follows } from "./differences";
import type { Draft } from "./draft";
import { ContextStrip } from "./Fields";
import { t } from "./messages";
import { moveText } from "./moveText";
import { overlapping, overlaps, type Range } from "./ranges";
import { placeAt } from "./selection";
import { type Layer, type Mark, TextView } from "./TextView";

/** A dispute as far as it is settled. current is the index of the difference in hand. */
export interface Settling { dispute: Dispute; draft: Draft; settled: boolean[]; current: number }

export const sideName = (side: Side) => (side.own ? t("you", { name: side.reviewer }) : side.reviewer);

interface Props extends Settling { scroller: RefObject<HTMLDivElement>; review: Review; justExposed: Range[][]; onGoTo: (index: number) => void }

export function Sides({ scroller, review, justExposed, onGoTo, ...settling }: Props) {
  const { dispute: { sides, differences }, current } = settling;
  useLayoutEffect(() => scroller.current?.querySelector(".is-current")?.scrollIntoView({ block: "nearest" }), [current]);
  const onClick = ({ target }: MouseEvent) => {
    const at = target instanceof Element && target.closest<HTMLElement>(".is-difference, mark");
    const place = at && placeAt(at);
    if (place) onGoTo(differences.findIndex((each) => each.field === place.field && overlaps(each, { start: place.start, end: place.start + 1 })));
  };
  return (
    <div ref={scroller} class="review-text sides" style={{ "--sides": sides.length }} tabIndex={0} role="region" aria-label={t("text")} onClick={onClick}>
      <div>
        <ContextStrip fields={review.fields} outputs={review.outputs} />
        <div class="review-columns">{sides.map((side, i) => <h2 key={i}><kbd>{i + 1}</kbd>{sideName(side)}</h2>)}</div>
        {review.fields.map((field, index) => field.treatment === "text" && field.text.trim() && (
          <section key={index} class={`review-field${field.kind === "key" ? " is-key" : ""}`}>
            {field.column && field.kind !== "key" && <h3>{field.column}</h3>}
            <FieldSides {...settling} field={index} justExposed={justExposed[index]!} />
          </section>
        ))}
      </div>
    </div>
  );
}

function FieldSides({ dispute: { sides, differences }, draft, settled, current, field, justExposed }: Settling & { field: number; justExposed: Range[] }) {
  const chars = draft.texts[field]!;
  const spansOf = (side: Side) => side.result.spans[field] ?? [];
  const ends = useMemo(() => sides.map(spansOf).reduce(endsOutside, lineEnds(chars)), []);
  const here = differences.map((difference, index) => ({ ...difference, index })).filter((each) => each.field === field);
  // A replacement's place may lie in a stretch of differing spans, and a layer's ranges must not overlap.
  const kinds = (["spans", "replacement"] as const).map((kind) => here.filter((each) => each.kind === kind).sort((a, b) => a.start - b.start));
  return (
    <div class="review-pair">
      {sides.map((side, column) => {
        const status = (each: (typeof here)[number]) => (!settled[each.index] ? "is-open" : follows(draft.result, each, each.versions[column]!) ? "is-taken" : "is-dropped");
        const layers: Layer[] = [
          ...kinds.flatMap((list) => ["is-open", "is-taken", "is-dropped"].map((name) => ({ class: `is-difference ${name}`, ranges: list.filter((each) => status(each) === name) }))),
          { class: "is-exposed", ranges: justExposed },
          { class: "is-current", ranges: here.filter((each) => each.index === current) },
        ];
        const marks = spansOf(side).map((span): Mark => {
          const [stretch, replaced] = kinds.map((list) => overlapping(list, span)[0]);
          const difference = stretch ?? replaced;
          const typed = replaced?.versions[column]?.override;
          const who = stretch && moveText(draft.texts, side.result, field, span);
          return {
            start: span.start, end: span.end, class: difference ? `label-${span.label} ${status(difference)}` : "is-agreed",
            caption: labelName(span.label) + (who ? ` · ${who}` : "") + (typed ? ` → ${typed.replacement || t("deleted")}` : ""),
          };
        });
        return <div key={column} class="side" style={{ "--column": column + 1 }}><TextView field={field} side={String(column + 1)} chars={chars} ends={ends} marks={marks} layers={layers} /></div>;
      })}
    </div>
  );
}
