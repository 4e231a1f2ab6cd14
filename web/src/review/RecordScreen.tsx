// One record under review: its parts, its shortcuts and its decision.
import { useLayoutEffect, useState } from "preact/hooks";
import type { Next, Project, Review, Withheld } from "../api/types";
import { Guide } from "../demo/Guide";
import { hasRole } from "../shared/names";
import { TableEditor } from "../tables/TableEditor";
import { Footer, KeyButton, LabelBar, RecordBar } from "./Bars";
import { HelpDialog, HoldDialog, NoBoxDialog } from "./Dialogs";
import { settledIn } from "./differences";
import { DifferencesScreen } from "./DifferencesScreen";
import { Draft } from "./draft";
import { Fields } from "./Fields";
import { keepFocus, useShortcuts } from "./keys";
import { sourceText, t } from "./messages";
import { Notice } from "./Notice";
import { Panels } from "./Panels";
import { WithholdingNote, WithheldNotice } from "./Withheld";
import { useEditor, useEdits } from "./useEditor";
import { type QueueActions, useLeaving } from "./useLeaving";
import { type TableChoice, usePreview } from "./usePreview";

interface Props { project: Project; onProject: (project: Project) => void; review: Review; counts: Next["counts"]; queue: QueueActions; withheld: Withheld | undefined }

function useDraft(project: number, review: Review): Draft {
  const [draft] = useState(() => new Draft(project, review));
  useEdits(draft);
  useLayoutEffect(() => {
    const listening = new AbortController();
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
  const leaving = useLeaving(draft, queue);
  const { leave } = leaving;
  const editable = review.editable && draft.state !== "conflict" && !leaving.busy;
  const [table, setTable] = useState<TableChoice>({});
  const preview = usePreview(draft, draft.result, table, toDifferences ? null : review.outputs);
  const { marking, root, scroller, reading, glance, status, toText, find, setView, setHint, ...editor } = useEditor(review, draft, editable, preview.outputs);
  const { focus } = marking;
  const [open, setOpen] = useState<"help" | "hold" | "table" | null>(null);

  const unsettled = () => (review.dispute ? settledIn(draft, review.dispute).filter((each) => !each).length : 0);
  const confirm = () => {
    if (editor.stopsToAsk()) return;
    if (unsettled()) toDifferences?.();
    else if (!editor.readOn()) leaving.confirm();
  };
  const close = () => {
    if (open === "table") setTable({});
    setOpen(null);
    toText();
  };

  const view = open === "table" ? "output" : editor.view;
  const mayTakeOver = review.state === "disputed" && hasRole(project, "manager");
  // An open table may hold unsaved typing, so the record stays until it is closed.
  const moves = open === "table" ? {} : {
    confirm: glance.guard(review.editable && draft.state !== "conflict" ? confirm : undefined),
    hold: glance.guard(editable ? () => draft.typing.holdsUp() || setOpen("hold") : undefined),
    skip: glance.guard(leave(queue.skip)),
    back: glance.guard(queue.back && leave(queue.back)),
    reopen: glance.guard(review.mayReopen ? leave(queue.reopen) : undefined),
    differences: toDifferences,
  };
  const toggleTable = () => (open === "table" ? close() : setOpen("table"));
  useShortcuts({
    ...editor.shortcuts,
    Enter: review.editable ? moves.confirm : moves.skip,
    H: moves.hold, S: moves.skip, B: moves.back, O: moves.reopen, M: moves.differences, P: toggleTable,
    "Shift+Slash": () => setOpen("help"),
  });

  const notYet = unsettled() ? t("toDifferences") : reading.seenEnd ? undefined : t("readOn");
  return (
    <div ref={root} class="review" data-record={review.id} data-state={review.state} data-save={leaving.saveState} data-fresh={glance.fresh} data-editable={editable} onMouseDown={keepFocus}>
      <LabelBar marking={marking} result={draft.result} editable={review.editable} />
      <div class={`review-body${open === "table" ? " with-table" : ""}`}>
        <section class={`review-card${focus.armed ? ` is-armed label-${focus.armed}` : ""}`}>
          <RecordBar source={sourceText(review)} draft={draft} marking={marking} view={view} onView={setView} onFind={find} onDone={toText}>
            <KeyButton class="quiet small" name="tables" keyName="P" onClick={toggleTable}>{t("table")}</KeyButton>
          </RecordBar>
          <Notice review={review} draft={draft} leaving={leaving} onReload={leave(queue.reload)} onTakeOver={mayTakeOver ? leave(queue.takeOver) : undefined} />
          <WithheldNotice project={project} withheld={withheld} />
          {toDifferences && <p class="notice">{t("mending")} <KeyButton class="small" name="differences" keyName="M" onClick={moves.differences}>{t("toDifferences")}</KeyButton></p>}
          <Guide project={project.id} review={review} result={draft.result} />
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
              <Panels draft={draft} marking={marking} preview={preview} editable={editable} onDone={toText} />
              {review.trials && <WithholdingNote />}
            </>
          )}
        </aside>
      </div>
      <Footer review={review} counts={counts} saveState={leaving.saveState} notYet={notYet} moves={moves} onHelp={() => setOpen("help")} />
      {open === "help" && <HelpDialog onClose={close} />}
      {open === "hold" && <HoldDialog draft={draft} onClose={close} onHold={leaving.hold} />}
      {editor.closeNoBox && <NoBoxDialog onClose={editor.closeNoBox} />}
    </div>
  );
}
