// One record under review: its parts, its shortcuts and its decision.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Next, Project, Review } from "../api/types";
import { TableEditor } from "../components/TableEditor";
import { labelName, problemText } from "../i18n";
import { Footer, KeyButton, LabelBar, RecordBar, type View, views } from "./Bars";
import { HelpDialog, HoldDialog } from "./Dialogs";
import { Draft, isConflict } from "./draft";
import { spanAt } from "./edits";
import { Fields } from "./Fields";
import { Inspector, labelCounts, Tally } from "./Inspector";
import { type Shortcuts, useShortcuts } from "./keys";
import { labelKeys } from "./labels";
import { t } from "./messages";
import type { Place } from "./ranges";
import { type Marking, useMarking } from "./useMarking";
import { type TableChoice, usePreview } from "./usePreview";
import { useReading } from "./useReading";

/** The ways to leave a record. Each rejects if the record has to stay. */
export interface QueueActions {
  decide: (verb: "confirm" | "hold", body: object) => Promise<void>;
  skip: () => Promise<void>;
  back: (() => Promise<void>) | undefined;
  reload: () => Promise<void>;
  reopen: () => Promise<void>;
}

interface Props { project: Project; onProject: (project: Project) => void; review: Review; counts: Next["counts"]; queue: QueueActions }

const viewKey = "nanashi-review-view";
const hintMs = 4000;

function useDraft(path: string, review: Review): Draft {
  const [draft] = useState(() => new Draft(path, review));
  const [, setRevision] = useState(0);
  useLayoutEffect(() => {
    const listening = new AbortController();
    draft.onChange = () => listening.signal.aborted || setRevision((n) => n + 1);
    for (const type of ["keydown", "pointerdown", "wheel"]) addEventListener(type, draft.clock.tick, { capture: true, passive: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
  return draft;
}

export function RecordScreen({ project, onProject, review, counts, queue }: Props) {
  const draft = useDraft(`/projects/${project.id}/records/${review.id}`, review);
  const [busy, setBusy] = useState(false);
  const leaving = useRef(false);
  const editable = review.editable && draft.state !== "conflict" && !busy;
  const marking = useMarking(review, draft, editable);
  const { focus } = marking;
  const [table, setTable] = useState<TableChoice>({});
  const preview = usePreview(draft.path, draft.result, table, review.outputs);
  const [preferredView, setPreferredView] = useState<View>(() => views.find((view) => view === localStorage.getItem(viewKey)) ?? "both");
  const [open, setOpen] = useState<"help" | "hold" | "table" | null>(null);
  const [hint, setHint] = useState<{ text: string }>();
  const [error, setError] = useState<unknown>(null);
  // Selected text looks much like a mark, so Enter stops for it once.
  const warnedOf = useRef<Place | null>(null);
  const root = useRef<HTMLDivElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const reading = useReading(scroller);

  const toText = () => scroller.current?.focus({ preventScroll: true });
  useLayoutEffect(toText, []);
  useEffect(() => {
    const timer = setTimeout(() => setHint(undefined), hintMs);
    return () => clearTimeout(timer);
  }, [hint]);

  /** Runs a way out, once the server has every edit. */
  const leaveBy = async (way: () => Promise<void>) => {
    if (leaving.current) return;
    leaving.current = true;
    setBusy(true);
    setError(null);
    try {
      if (draft.state === "conflict" || (await draft.flush())) await way();
    } catch (failure) {
      setError(failure);
    }
    leaving.current = false;
    setBusy(false);
  };
  const leave = (way: () => Promise<void>) => () => void leaveBy(way);
  const decide = (verb: "confirm" | "hold", reason?: string) => void leaveBy(async () => {
    try {
      if (draft.state !== "conflict") await queue.decide(verb, { ...draft.body, reason });
    } catch (failure) {
      if (!isConflict(failure)) throw failure;
      draft.conflict();
    }
  });
  const confirm = () => {
    const { chosen } = focus;
    if (chosen && !spanAt(draft.result, chosen) && chosen !== warnedOf.current) {
      warnedOf.current = chosen;
      return setHint({ text: t("unmarkedSelection") });
    }
    if (focus.filter) {
      marking.set({ filter: null });
      return setHint({ text: t("filterLifted") });
    }
    if (!reading.readOn()) decide("confirm");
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
  const decided = review.state === "confirmed" || review.state === "held";
  // An open table may hold unsaved typing, so the record stays until it is closed.
  const moves = open === "table" ? {} : {
    confirm: review.editable && draft.state !== "conflict" ? confirm : undefined,
    hold: editable ? () => setOpen("hold") : undefined,
    skip: leave(queue.skip),
    back: queue.back && leave(queue.back),
    reopen: decided ? leave(queue.reopen) : undefined,
  };
  const find = () => (focus.query === null ? marking.set({ query: "" }) : focusBox("find"));
  const toggleTable = () => (open === "table" ? close() : setOpen("table"));
  useShortcuts({
    ...markingShortcuts(marking),
    Enter: review.editable ? moves.confirm : moves.skip,
    H: moves.hold, S: moves.skip, B: moves.back, O: moves.reopen,
    F: find, Slash: find, L: nextFilter, P: toggleTable,
    C: () => focusBox("replacement"),
    V: () => setView(views[(views.indexOf(view) + 1) % views.length]!),
    Escape: () => {
      marking.clear();
      toText();
    },
    "Shift+Slash": () => setOpen("help"),
  });

  const status = focus.armed ? t("armed", { label: labelName(focus.armed) }) : (hint?.text ?? (focus.filter && t("filtered", { label: labelName(focus.filter) })));
  return (
    <div ref={root} class="review" data-record={review.id} data-state={review.state} data-save={draft.state} data-editable={editable} onMouseDown={keepFocus}>
      <LabelBar marking={marking} result={draft.result} editable={review.editable} />
      <div class={`review-body${open === "table" ? " with-table" : ""}`}>
        <section class={`review-card${focus.armed ? ` is-armed label-${focus.armed}` : ""}`}>
          <RecordBar review={review} draft={draft} marking={marking} view={view} onView={setView} onFind={find} onTable={toggleTable} onDone={toText} />
          <Notice review={review} draft={draft} error={error} onReload={leave(queue.reload)} />
          <Fields scroller={scroller} review={review} draft={draft} marking={marking} preview={preview} view={view}
            trial={table.trial !== undefined} onHint={(text) => setHint({ text })} />
          <div class="review-status" role="status">{status && <p>{status}</p>}</div>
        </section>
        <aside class="review-side">
          {open === "table" ? (
            <section class="review-panel review-table">
              <h2>{t("table")} <KeyButton class="quiet small" name="close" onClick={close} keyName="P">{t("close")}</KeyButton></h2>
              <TableEditor project={project} preview={(trial) => setTable({ trial })} onChange={onProject} />
            </section>
          ) : (
            <>
              <Inspector draft={draft} marking={marking} preview={preview} editable={editable} onDone={toText} />
              <Tally result={draft.result} marking={marking} />
            </>
          )}
        </aside>
      </div>
      <Footer review={review} counts={counts} saveState={draft.state} seenEnd={reading.seenEnd} moves={moves} onHelp={() => setOpen("help")} />
      {open === "help" && <HelpDialog onClose={close} />}
      {open === "hold" && <HoldDialog onClose={close} onHold={(reason) => decide("hold", reason)} />}
    </div>
  );
}

// A clicked button must not take the focus, or Enter would press it again.
function keepFocus(event: MouseEvent): void {
  if (event.target instanceof Element && event.target.closest("button") && !event.target.closest("form")) event.preventDefault();
}

function markingShortcuts(marking: Marking): Shortcuts {
  return {
    ...Object.fromEntries(labelKeys.map(([label, key]) => [key, () => marking.label(label)])),
    Delete: marking.removeChosen, Backspace: marking.removeChosen, N: marking.nextNearMiss, G: marking.nextMatch,
    ArrowLeft: () => marking.step(-1), ArrowRight: () => marking.step(1),
    "Shift+ArrowLeft": () => marking.resize("end", -1), "Shift+ArrowRight": () => marking.resize("end", 1),
    "Ctrl+ArrowLeft": () => marking.resize("start", -1), "Ctrl+ArrowRight": () => marking.resize("start", 1),
    "Ctrl+Z": () => marking.travel("undo"), "Ctrl+Y": () => marking.travel("redo"), "Ctrl+Shift+Z": () => marking.travel("redo"),
  };
}

/** Says what keeps a record from being edited, saved or left. */
function Notice({ review, draft, error, onReload }: { review: Review; draft: Draft; error: unknown; onReload: () => void }) {
  if (draft.state === "conflict") {
    return <p class="notice error" role="alert">{t("conflictText")} <button type="button" class="small" name="reload" onClick={onReload}>{t("reload")}</button></p>;
  }
  if (draft.state === "failed") {
    return <p class="notice error" role="alert">{problemText(draft.error)} <button type="button" class="small" onClick={() => void draft.flush()}>{t("retry")}</button></p>;
  }
  if (draft.state === "offline") return <p class="notice warning" role="alert">{t("offlineText")}</p>;
  if (error) return <p class="notice error" role="alert">{problemText(error)}</p>;
  if (review.editable) return null;
  return <p class={`notice ${review.state === "held" ? "warning" : "ok"}`}>{t(review.state, { reason: review.holdReason })}</p>;
}
