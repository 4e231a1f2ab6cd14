// One record under review: its parts, its shortcuts and its decision.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Next, Project, Review, Withheld } from "../api/types";
import { labelName } from "../shared/i18n";
import { hasRole } from "../shared/names";
import { TableEditor } from "../tables/TableEditor";
import { Footer, KeyButton, LabelBar, RecordBar, type View, views } from "./Bars";
import { HelpDialog, HoldDialog } from "./Dialogs";
import { settledIn } from "./differences";
import { DifferencesScreen } from "./DifferencesScreen";
import { Draft } from "./draft";
import { spanAt } from "./edits";
import { Fields } from "./Fields";
import { Inspector, labelCounts, Tally } from "./Inspector";
import { keepFocus, type Shortcuts, useShortcuts } from "./keys";
import { labelKeys } from "./labels";
import { t } from "./messages";
import { Notice } from "./Notice";
import { PeoplePanel } from "./PeoplePanel";
import type { Place } from "./ranges";
import { WithholdingNote, WithheldNotice } from "./Withheld";
import { useHint } from "./useHint";
import { type QueueActions, useLeaving } from "./useLeaving";
import { type Marking, useMarking } from "./useMarking";
import { type TableChoice, usePreview } from "./usePreview";
import { useReading } from "./useReading";

interface Props { project: Project; onProject: (project: Project) => void; review: Review; counts: Next["counts"]; queue: QueueActions; withheld: Withheld | undefined }

const viewKey = "nanashi-review-view";

function useDraft(project: number, review: Review): Draft {
  const [draft] = useState(() => new Draft(project, review));
  const [, setRevision] = useState(0);
  useLayoutEffect(() => {
    const listening = new AbortController();
    draft.onChange = () => listening.signal.aborted || setRevision((n) => n + 1);
    for (const type of ["keydown", "pointerdown", "wheel"]) addEventListener(type, draft.clock.tick, { capture: true, passive: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
  return draft;
}

export function RecordScreen(props: Props) {
  const { project, review } = props;
  const draft = useDraft(project.id, review);
  const [mending, setMending] = useState(false);
  const dispute = review.editable ? review.dispute : undefined;
  if (dispute && !mending) return <DifferencesScreen {...props} dispute={dispute} draft={draft} onMend={() => setMending(true)} />;
  return <Editor {...props} draft={draft} toDifferences={dispute && (() => setMending(false))} />;
}

function Editor({ project, onProject, review, counts, queue, withheld, draft, toDifferences }: Props & { draft: Draft; toDifferences: (() => void) | undefined }) {
  const { busy, error, leave, ...decide } = useLeaving(draft, queue);
  const editable = review.editable && draft.state !== "conflict" && !busy;
  const marking = useMarking(review, draft, editable);
  const { focus } = marking;
  const [table, setTable] = useState<TableChoice>({});
  const preview = usePreview(draft.ids, draft.result, table, toDifferences ? null : review.outputs);
  const [preferredView, setPreferredView] = useState<View>(() => views.find((view) => view === localStorage.getItem(viewKey)) ?? "both");
  const [open, setOpen] = useState<"help" | "hold" | "table" | null>(null);
  const [hint, setHint] = useHint();
  // Selected text looks much like a mark, so Enter stops for it once.
  const warnedOf = useRef<Place | null>(null);
  const root = useRef<HTMLDivElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const reading = useReading(scroller);

  const toText = () => scroller.current?.focus({ preventScroll: true });
  useLayoutEffect(toText, []);

  const unsettled = () => (review.dispute ? settledIn(draft, review.dispute).filter((each) => !each).length : 0);
  const confirm = () => {
    const { chosen } = focus;
    if (chosen && !spanAt(draft.result, chosen) && chosen !== warnedOf.current) {
      warnedOf.current = chosen;
      return setHint(t("unmarkedSelection"));
    }
    if (focus.filter) {
      marking.set({ filter: null });
      return setHint(t("filterLifted"));
    }
    if (unsettled()) toDifferences?.();
    else if (!reading.readOn()) decide.confirm();
  };
  const setView = (view: View) => {
    localStorage.setItem(viewKey, view);
    setPreferredView(view);
  };
  const close = () => {
    if (open === "table") setTable({});
    setOpen(null);
    toText();
  };
  const nextFilter = () => {
    const labels = labelCounts(draft.result).map(([label]) => label);
    marking.set({ filter: labels[focus.filter ? labels.indexOf(focus.filter) + 1 : 0] ?? null });
  };
  const focusBox = (name: string) => root.current?.querySelector<HTMLInputElement>(`input[name=${name}]`)?.focus();

  const view = open === "table" ? "output" : preferredView;
  const decided = review.state === "confirmed" || review.state === "held" || (review.submitted && review.state !== "escalated");
  const mayTakeOver = review.state === "disputed" && hasRole(project, "manager");
  // An open table may hold unsaved typing, so the record stays until it is closed.
  const moves = open === "table" ? {} : {
    confirm: review.editable && draft.state !== "conflict" ? confirm : undefined,
    hold: editable ? () => setOpen("hold") : undefined,
    skip: leave(queue.skip),
    back: queue.back && leave(queue.back),
    reopen: decided ? leave(queue.reopen) : undefined,
    differences: toDifferences,
  };
  const find = () => (focus.query === null ? marking.set({ query: "" }) : focusBox("find"));
  const toggleTable = () => (open === "table" ? close() : setOpen("table"));
  useShortcuts({
    ...markingShortcuts(marking),
    Enter: review.editable ? moves.confirm : moves.skip,
    H: moves.hold, S: moves.skip, B: moves.back, O: moves.reopen, M: moves.differences,
    F: find, Slash: find, L: nextFilter, P: toggleTable,
    C: () => focusBox("replacement"),
    V: () => setView(views[(views.indexOf(view) + 1) % views.length]!),
    Escape: () => {
      marking.clear();
      toText();
    },
    "Shift+Slash": () => setOpen("help"),
  });

  const notYet = unsettled() ? t("toDifferences") : reading.seenEnd ? undefined : t("readOn");
  const status = focus.armed ? t("armed", { label: labelName(focus.armed) }) : (hint ?? (focus.filter && t("filtered", { label: labelName(focus.filter) })));
  return (
    <div ref={root} class="review" data-record={review.id} data-state={review.state} data-save={draft.state} data-editable={editable} onMouseDown={keepFocus}>
      <LabelBar marking={marking} result={draft.result} editable={review.editable} />
      <div class={`review-body${open === "table" ? " with-table" : ""}`}>
        <section class={`review-card${focus.armed ? ` is-armed label-${focus.armed}` : ""}`}>
          <RecordBar review={review} draft={draft} marking={marking} view={view} onView={setView} onFind={find} onTable={toggleTable} onDone={toText} />
          <Notice review={review} draft={draft} error={error} onReload={leave(queue.reload)} onTakeOver={mayTakeOver ? leave(queue.takeOver) : undefined} />
          <WithheldNotice project={project} withheld={withheld} />
          {toDifferences && <p class="notice">{t("mending")} <KeyButton class="small" name="differences" keyName="M" onClick={moves.differences}>{t("toDifferences")}</KeyButton></p>}
          <Fields scroller={scroller} review={review} draft={draft} marking={marking} preview={preview} view={view}
            tryingTable={table.source !== undefined} onHint={setHint} />
          <div class="review-status" role="status">{status && <p>{status}</p>}</div>
        </section>
        <aside class="review-side">
          {open === "table" ? (
            <section class="review-panel review-table">
              <h2>{t("table")} <KeyButton class="quiet small" name="close" onClick={close} keyName="P">{t("close")}</KeyButton></h2>
              <TableEditor project={project} preview={(source) => setTable({ source })} onChange={onProject} />
            </section>
          ) : (
            <>
              <Inspector draft={draft} marking={marking} preview={preview} editable={editable} onDone={toText} />
              <PeoplePanel draft={draft} marking={marking} outputs={preview.outputs} editable={editable} />
              <Tally result={draft.result} marking={marking} />
              {review.trials && <WithholdingNote />}
            </>
          )}
        </aside>
      </div>
      <Footer review={review} counts={counts} saveState={draft.state} notYet={notYet} moves={moves} onHelp={() => setOpen("help")} />
      {open === "help" && <HelpDialog onClose={close} />}
      {open === "hold" && <HoldDialog onClose={close} onHold={decide.hold} />}
    </div>
  );
}

function markingShortcuts(marking: Marking): Shortcuts {
  return {
    ...Object.fromEntries(labelKeys.map(([label, key]) => [key, () => marking.label(label)])),
    Delete: marking.removeChosen, Backspace: marking.removeChosen, N: marking.nextNearMiss, G: marking.nextMatch, A: () => marking.move("next"),
    ArrowLeft: () => marking.step(-1), ArrowRight: () => marking.step(1),
    "Shift+ArrowLeft": () => marking.resize("end", -1), "Shift+ArrowRight": () => marking.resize("end", 1),
    "Ctrl+ArrowLeft": () => marking.resize("start", -1), "Ctrl+ArrowRight": () => marking.resize("start", 1),
    "Ctrl+Z": () => marking.travel("undo"), "Ctrl+Y": () => marking.travel("redo"), "Ctrl+Shift+Z": () => marking.travel("redo"),
  };
}
