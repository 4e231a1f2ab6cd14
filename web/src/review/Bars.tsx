// The rows of controls above and below the text.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Label, Next, Result, Review } from "../api/types";
import { labelName } from "../shared/i18n";
import { inReview } from "../shared/names";
import type { Editing, SaveState } from "./editing";
import { spanAt } from "./edits";
import { firstClick, isComposing } from "./keys";
import { identifierKeys, protectedKeys } from "./labels";
import { t } from "./messages";
import type { Marking } from "./useMarking";

export const views = ["original", "both", "output"] as const;
export type View = (typeof views)[number];

interface KeyButtonProps { name: string; keyName: string; class?: string; onClick: (() => void) | undefined; children: ComponentChildren }

/** A button that shows its shortcut. */
export function KeyButton({ keyName, onClick, children, ...attributes }: KeyButtonProps) {
  return <button type="button" {...attributes} disabled={!onClick} onClick={firstClick(onClick)}>{children} <kbd>{keyName}</kbd></button>;
}

export function LabelBar({ marking, result, editable }: { marking: Marking; result: Result; editable: boolean }) {
  const { armed, chosen } = marking.focus;
  const current = chosen && spanAt(result, chosen)?.label;
  const buttons = (keys: [Label, string][]) => keys.map(([label, key]) => (
    <button key={label} type="button" name={label} class={`label-${label}${current === label ? " is-current" : ""}`}
      aria-pressed={armed === label} aria-keyshortcuts={key} disabled={!editable} onClick={firstClick(() => marking.label(label))}>
      <kbd>{key}</kbd>{labelName(label)}
    </button>
  ));
  return (
    <div class="review-labels">
      <div role="group" aria-label={t("identifiers")}>{buttons(identifierKeys)}</div>
      <div role="group" aria-label={t("protectedTerms")} class="is-protected"><span>{t("protected")}</span>{buttons(protectedKeys)}</div>
    </div>
  );
}

interface RecordBarProps {
  source: string;
  draft: Editing;
  marking: Marking;
  view: View;
  onView: (view: View) => void;
  onFind: () => void;
  /** The control for the table. */
  children: ComponentChildren;
  /** Hands the focus back to the text. */
  onDone: () => void;
}

export function RecordBar({ source, draft, marking, view, onView, onFind, onDone, children }: RecordBarProps) {
  return (
    <header class="review-bar">
      <span class="review-source">{source}</span>
      {marking.focus.query === null ? <KeyButton class="quiet small" name="search" keyName="F" onClick={onFind}>{t("find")}</KeyButton> : <FindBox marking={marking} onDone={onDone} />}
      {children}
      <TravelButtons draft={draft} onTravel={(direction) => marking.travel(direction)} />
      <div class="review-views" role="group" aria-label={t("view")}>
        {views.map((each) => <button key={each} type="button" class="small" name={each} aria-pressed={each === view} onClick={() => onView(each)}>{t(each)}</button>)}
      </div>
    </header>
  );
}

export function TravelButtons({ draft, onTravel }: { draft: Editing; onTravel: (direction: "undo" | "redo") => void }) {
  const button = (direction: "undo" | "redo", possible: boolean, path: string) => (
    <button type="button" class="quiet small" name={direction} title={t(direction)} aria-label={t(direction)} disabled={!possible} onClick={() => onTravel(direction)}>
      <svg viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg>
    </button>
  );
  return (
    <>
      {button("undo", draft.canUndo, "M5.5 3 2.5 6l3 3M3 6h7a3.5 3.5 0 0 1 0 7H7")}
      {button("redo", draft.canRedo, "m10.5 3 3 3-3 3M13 6H6a3.5 3.5 0 0 0 0 7h3")}
    </>
  );
}

function FindBox({ marking, onDone }: { marking: Marking; onDone: () => void }) {
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => box.current?.focus(), []);
  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event) || (event.key !== "Enter" && event.key !== "Escape")) return;
    if (event.key === "Escape") marking.set({ query: null });
    else if (!marking.nextMatch()) return;
    onDone();
  };
  return (
    <label class="review-find">
      <input ref={box} name="find" autocomplete="off" spellcheck={false} aria-label={t("find")} placeholder={t("findHint")} value={marking.focus.query ?? ""}
        onInput={(event) => marking.set({ query: event.currentTarget.value })} onKeyDown={onKeyDown} onFocus={(event) => event.currentTarget.select()} />
      {t("matches", { n: marking.matches.flat().length })}
    </label>
  );
}

interface FooterProps {
  review: Review;
  counts: Next["counts"];
  saveState: SaveState;
  /** What Enter does or waits for, while it does not confirm. */
  notYet: string | undefined;
  /** A move that is missing is not possible now. */
  moves: Partial<Record<"back" | "skip" | "hold" | "confirm" | "reopen", () => void>>;
  onHelp: () => void;
}

export function Footer({ review, counts, saveState, notYet, moves, onHelp }: FooterProps) {
  const total = Object.values(counts).reduce((sum, n) => sum + n, 0);
  const done = total - inReview(counts) - counts.detecting;
  return (
    <footer class="review-footer">
      <KeyButton name="back" keyName="B" onClick={moves.back}>{t("back")}</KeyButton>
      <KeyButton class="quiet" name="help" keyName="?" onClick={onHelp}>{t("help")}</KeyButton>
      <div class="review-progress">
        <progress max={total} value={done} aria-hidden="true" />
        <span>{t("progress", { done, total })}</span>
        {counts.disputed + counts.escalated > 0 && <span>{t("disputedCount", { n: counts.disputed + counts.escalated })}</span>}
        {counts.held > 0 && <span>{t("heldCount", { n: counts.held })}</span>}
      </div>
      {review.editable ? (
        <>
          <span class={`review-save is-${saveState}`}>{t(saveState)}</span>
          <KeyButton name="skip" keyName="S" onClick={moves.skip}>{t("skip")}</KeyButton>
          <KeyButton name="hold" keyName="H" onClick={moves.hold}>{t("hold")}</KeyButton>
          <KeyButton class={notYet ? "review-go" : "review-go primary"} name="confirm" keyName="Enter" onClick={moves.confirm}>{notYet ?? t("confirm")}</KeyButton>
        </>
      ) : (
        <>
          {moves.reopen && <KeyButton name="reopen" keyName="O" onClick={moves.reopen}>{t("reopen")}</KeyButton>}
          <KeyButton class="review-go primary" name="next" keyName="Enter" onClick={moves.skip}>{t("next")}</KeyButton>
        </>
      )}
    </footer>
  );
}
