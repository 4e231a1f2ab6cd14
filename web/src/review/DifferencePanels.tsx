// The side panels of a dispute: the versions of the difference in hand, and the list of all.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Difference, Result, Version } from "../api/types";
import { labelName } from "../shared/i18n";
import { follows } from "./differences";
import { firstClick } from "./keys";
import { isProtected } from "./labels";
import { t } from "./messages";
import { moveText } from "./moveText";
import { isPersonal } from "./people";
import { type Chars, slice } from "./ranges";
import { type Settling, sideName } from "./Sides";

export function ChoicePanel({ dispute: { sides, differences }, draft, settled, current, onChoose }: Settling & { onChoose: (side: number) => void }) {
  const difference = differences[current];
  if (!difference) return null;
  const chars = draft.texts[difference.field]!;
  const taken = difference.versions.map((version) => settled[current] && follows(draft.result, difference, version));
  return (
    <section class="review-panel differences-choice" aria-live="polite">
      <h2>{t("differenceOf", { n: current + 1, total: differences.length })}<span><kbd>←</kbd> <kbd>→</kbd></span></h2>
      <p class="review-quote">{slice(chars, difference)}</p>
      {difference.versions.map((version, side) => (
        <button key={side} type="button" name={`side-${side + 1}`} aria-pressed={taken[side]} aria-keyshortcuts={String(side + 1)} onClick={firstClick(() => onChoose(side))}>
          <kbd>{side + 1}</kbd>
          <span><small>{sideName(sides[side]!)}</small><VersionText texts={draft.texts} result={sides[side]!.result} difference={difference} version={version} /></span>
        </button>
      ))}
      {settled[current] && !taken.includes(true) && <p class="notice ok">{t("mended")}</p>}
    </section>
  );
}

function VersionText({ texts, result, difference, version: { spans, override } }: { texts: Chars[]; result: Result; difference: Difference; version: Version }) {
  const chars = texts[difference.field]!;
  const aboutWho = difference.versions.some((version) => version.spans.some((span) => span.with));
  if (difference.kind === "replacement") return <span>{override ? `→ ${override.replacement || t("deleted")}` : t("byTable")}</span>;
  if (!spans.length) return <span>{t("unmarked")}</span>;
  const bare = (start: number, end: number) => start < end && <span>{slice(chars, { start, end })} <small>{t("unmarked")}</small></span>;
  return (
    <>
      {spans.map((span, i) => (
        <>
          {bare(spans[i - 1]?.end ?? difference.start, span.start)}
          <span>{slice(chars, span)} <span class={`badge label-${span.label}`}>{labelName(span.label)}</span> {isProtected(span.label) && <small>{t("staysAsIs")}</small>}</span>
          {aboutWho && isPersonal(span.label) && <span>{moveText(texts, result, difference.field, span) ?? t("notMoved")}</span>}
        </>
      ))}
      {bare(spans.at(-1)!.end, difference.end)}
    </>
  );
}

export function DifferenceList({ dispute: { sides, differences }, draft, settled, current, onGoTo }: Settling & { onGoTo: (index: number) => void }) {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => list.current?.children[current]?.scrollIntoView({ block: "nearest" }), [current]);
  const outcome = (difference: Difference) => sides.find((_, side) => follows(draft.result, difference, difference.versions[side]!))?.reviewer ?? t("mended");
  return (
    <section class="review-panel differences-list">
      <h2>{t("settledOf", { n: settled.filter(Boolean).length, total: differences.length })}</h2>
      <ol ref={list}>
        {differences.map((difference, i) => (
          <li key={i}>
            <button type="button" class={settled[i] ? "is-settled" : undefined} aria-current={i === current} onClick={() => onGoTo(i)}>
              <span class="clip grow">{slice(draft.texts[difference.field]!, difference)}</span>
              <small class="clip">{settled[i] ? `✓ ${outcome(difference)}` : t("unsettled")}</small>
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}
