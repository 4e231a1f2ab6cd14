// The side panel: what is chosen, and what the record holds.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Label, Result, Span } from "../api/types";
import { versionName } from "../learning/model/messages";
import { labelName, problemText } from "../shared/i18n";
import { KeyButton } from "./Bars";
import type { Editing } from "./editing";
import { override, overrideOf, spanAt } from "./edits";
import { isComposing } from "./keys";
import { isProtected, labelKeys } from "./labels";
import { reasonText, t } from "./messages";
import { type Place, samePlace, sameRange, slice } from "./ranges";
import type { Marking } from "./useMarking";
import type { Preview } from "./usePreview";

interface Props { draft: Editing; marking: Marking; preview: Preview; editable: boolean; onDone: () => void }

export function Inspector({ draft, marking, preview, editable, onDone }: Props) {
  const { chosen } = marking.focus;
  if (!chosen) return <section class="review-panel review-inspector"><h2>{t("selection")}</h2><p class="muted">{t("idle")}</p></section>;

  const original = slice(draft.texts[chosen.field]!, chosen);
  const span = spanAt(draft.result, chosen);
  const miss = marking.nearMisses[chosen.field]?.find((each) => sameRange(each, chosen));
  const output = preview.outputs[chosen.field];
  const replacement = output?.replacements.find((each) => sameRange(each.span, chosen));
  const shown = output && replacement ? slice(Array.from(output.text), replacement) : "";
  return (
    <section class="review-panel review-inspector" aria-live="polite">
      <h2>
        {span ? <span class={`badge label-${span.label}`}>{labelName(span.label)}</span> : t(miss ? "nearMiss" : "selection")}
        {span && editable && <KeyButton class="quiet small" name="remove" keyName="Del" onClick={marking.removeChosen}>{t("remove")}</KeyButton>}
      </h2>
      <p class="review-quote">{original}</p>
      {!span && <p>{miss ? t("nearMissText", { label: labelName(miss.label) }) : t("notMarked")}</p>}
      <Why span={span ?? miss} />
      {span && isProtected(span.label) && <p class="muted">{t("staysAsIs")}</p>}
      {span && !isProtected(span.label) && (
        <ReplacementForm key={`${chosen.field}:${chosen.start}:${chosen.end}`} draft={draft} place={chosen} original={original} shown={shown} editable={editable} onDone={onDone} />
      )}
    </section>
  );
}

function Why({ span }: { span: Span | undefined }) {
  if (!span) return null;
  return (
    <p class="review-why">
      <b>{t("why")}</b>
      {reasonText(span.reason)}
      {span.reason === "model" && <small>{t("score", { percent: Math.round(span.score * 100) })} · {versionName(span.model ?? 0)}</small>}
    </p>
  );
}

interface FormProps { draft: Editing; place: Place; original: string; shown: string; editable: boolean; onDone: () => void }

const askBeforeClosing = (event: Event) => event.preventDefault();

/** What is typed here is applied however the box is left, except by Esc. */
function ReplacementForm({ draft, place, original, shown, editable, onDone }: FormProps) {
  const { typing } = draft;
  const form = useRef<HTMLFormElement>(null);
  const typed = typing.typed && samePlace(typing.typed.place, place) ? typing.typed : null;
  const own = overrideOf(draft.result, original);
  useLayoutEffect(() => () => typing.apply(), []);
  // A new mark's output may arrive after the box has the focus, and is to be typed over all the same.
  useLayoutEffect(() => void (typed ?? form.current?.querySelector<HTMLInputElement>("input:focus")?.select()), [shown]);
  useLayoutEffect(() => {
    if (typed) addEventListener("beforeunload", askBeforeClosing);
    return () => removeEventListener("beforeunload", askBeforeClosing);
  }, [!typed]);

  const note = (box: HTMLInputElement, composing: boolean) => typing.set({ place, text: box.value, composing });
  const drop = () => {
    typing.set(null);
    onDone();
  };
  const submit = (event: Event) => {
    event.preventDefault();
    if (typing.typed) typing.apply(() => form.current?.contains(document.activeElement) && onDone());
    else onDone();
  };
  // Going to another window to look something up does not end the typing.
  const leave = (event: FocusEvent) => !form.current?.contains((event.relatedTarget ?? document.activeElement) as Node | null) && typing.apply();
  const reset = () => {
    draft.edit(override(draft.result, original, null));
    drop();
  };
  // Preact knows composition events by their lower-case names only.
  const composition = { oncompositionend: (event: Event) => note(event.currentTarget as HTMLInputElement, false) };
  return (
    <form ref={form} class="review-replacement" onSubmit={submit} onFocusOut={leave}>
      <label for="review-replacement"><b>{t("replacement")}</b> <kbd>C</kbd></label>
      <div>
        <input id="review-replacement" name="replacement" autocomplete="off" spellcheck={false} disabled={!editable && !typed} placeholder={t("deleted")}
          value={typed?.text ?? own?.replacement ?? shown} onInput={(event) => note(event.currentTarget, event.isComposing)} {...composition}
          onFocus={(event) => typed ?? event.currentTarget.select()} onKeyDown={(event) => event.key === "Escape" && !isComposing(event) && drop()} />
        <button disabled={!editable || !typed}>{t("apply")}</button>
      </div>
      {typed?.refusal ? <p class="notice error" role="alert">{problemText(typed.refusal)} {t("escDrops")}</p>
        : typed?.composing && typing.calling ? <p class="notice warning" role="alert">{t("stillComposing")}</p>
        : <small class="muted">{t("replacementHint")}</small>}
      {own && editable && <button type="button" class="small" name="reset" onClick={reset}>{t("reset")}</button>}
    </form>
  );
}

/** The labels in use with their numbers of spans, in the order of the label bar. */
export function labelCounts(result: Result): [Label, number][] {
  const spans = result.spans.flat();
  return labelKeys.map(([label]): [Label, number] => [label, spans.filter((span) => span.label === label).length]).filter(([, count]) => count > 0);
}

export function Tally({ result, marking }: { result: Result; marking: Marking }) {
  const { filter } = marking.focus;
  const counts = labelCounts(result);
  const nearMisses = marking.nearMisses.flat().length;
  return (
    <section class="review-panel review-tally">
      <h2>{t("inRecord")} <kbd>L</kbd></h2>
      {!counts.length && <p class="muted">{t("noMarks")}</p>}
      <div>
        {counts.map(([label, count]) => (
          <button key={label} type="button" class={`label-${label}`} title={t("filterBy", { label: labelName(label) })} aria-pressed={filter === label}
            onClick={() => marking.set({ filter: filter === label ? null : label })}>
            {labelName(label)} <b>{count}</b>
          </button>
        ))}
      </div>
      {nearMisses > 0 && (
        <KeyButton class="quiet small" name="near-miss" keyName="N" onClick={marking.nextNearMiss}><span class="near-miss">{t("nearMisses")}</span> <b>{nearMisses}</b></KeyButton>
      )}
    </section>
  );
}
