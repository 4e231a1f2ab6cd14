// A disputed record: its sides next to each other, and one key for each difference.
import "./differences.css";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Dispute, Next, Project, Result, Review, Withheld } from "../api/types";
import { Footer, KeyButton, TravelButtons } from "./Bars";
import { differencesHelp, HelpDialog, HoldDialog } from "./Dialogs";
import { ChoicePanel, DifferenceList } from "./DifferencePanels";
import { nextOpen, pick, settledIn } from "./differences";
import type { Draft } from "./draft";
import { Exposed } from "./Exposed";
import { exposed } from "./exposure";
import { keepFocus, useShortcuts } from "./keys";
import { sourceText, t } from "./messages";
import { Notice } from "./Notice";
import { Sides } from "./Sides";
import { WithheldNotice } from "./Withheld";
import { useGlance } from "./useGlance";
import { useHint } from "./useHint";
import { type QueueActions, useLeaving } from "./useLeaving";

interface Props { project: Project; review: Review; withheld: Withheld | undefined; dispute: Dispute; draft: Draft; counts: Next["counts"]; queue: QueueActions; onMend: () => void }

export function DifferencesScreen({ project, review, withheld, dispute, draft, counts, queue, onMend }: Props) {
  const { sides, differences } = dispute;
  const leaving = useLeaving(draft, queue);
  const { leave } = leaving;
  const glance = useGlance();
  const [hint, setHint] = useHint();
  const [open, setOpen] = useState<"help" | "hold" | null>(null);
  const settled = settledIn(draft, dispute);
  const left = settled.filter((each) => !each).length;
  // Keys may come faster than the screen is drawn, so they read the cursor and the draft, not the last drawing.
  const cursor = useRef(Math.max(settled.indexOf(false), 0));
  const [current, setCurrent] = useState(cursor.current);
  const goTo = (index: number) => index >= 0 && setCurrent((cursor.current = index));
  const scroller = useRef<HTMLDivElement>(null);
  const toText = () => scroller.current?.focus({ preventScroll: true });
  useLayoutEffect(toText, []);

  const editable = draft.state !== "conflict" && !leaving.busy;
  // What any side hid counts as marked, so keeping one's own miss is an exposure too.
  const [lastPick, setLastPick] = useState<{ index: number; result: Result }>();
  const justExposed = useMemo(() => {
    const difference = lastPick?.result === draft.result ? differences[lastPick.index] : undefined;
    const hidden = draft.texts.map((_, field) => (difference?.field === field ? difference.versions.flatMap((version) => version.spans) : []));
    return exposed(draft.texts, hidden, draft.result);
  }, [lastPick, draft.result]);
  const choose = (side: number) => {
    const difference = differences[cursor.current];
    if (!editable || !difference) return;
    draft.pick(cursor.current, pick(draft.result, difference, difference.versions[side]!));
    setLastPick({ index: cursor.current, result: draft.result });
    if (goTo(nextOpen(settledIn(draft, dispute), cursor.current)) !== false) glance.restart();
  };
  const chooseIfSeen = (side: number) => glance.guard(() => choose(side))?.();
  const travel = (direction: "undo" | "redo") => {
    if (!editable) return;
    const before = draft.picked;
    draft[direction]();
    if (draft.picked !== before) goTo((direction === "undo" ? before : draft.picked).at(-1) ?? -1);
  };
  const takeBack = () => {
    if (!justExposed.flat().length) return;
    setLastPick(undefined);
    travel("undo");
  };
  const step = (by: number) => goTo((cursor.current + by + differences.length) % differences.length);
  const confirm = () => {
    const unsettled = nextOpen(settledIn(draft, dispute), cursor.current);
    if (unsettled < 0) return leaving.confirm();
    goTo(unsettled);
    setHint(t("settleFirst"));
  };
  const close = () => {
    setOpen(null);
    toText();
  };
  const mend = editable ? onMend : undefined;
  const moves = {
    confirm: glance.guard(draft.state !== "conflict" ? confirm : undefined),
    hold: glance.guard(editable ? () => setOpen("hold") : undefined),
    skip: glance.guard(leave(queue.skip)),
    back: glance.guard(queue.back && leave(queue.back)),
  };
  useShortcuts({
    ...Object.fromEntries(sides.map((_, side) => [side + 1, () => chooseIfSeen(side)])),
    ArrowLeft: () => step(-1), ArrowRight: () => step(1), Z: takeBack,
    "Ctrl+Z": () => travel("undo"), "Ctrl+Y": () => travel("redo"), "Ctrl+Shift+Z": () => travel("redo"),
    Enter: moves.confirm, H: moves.hold, S: moves.skip, B: moves.back, M: mend,
    "Shift+Slash": () => setOpen("help"),
  });

  const shown = { dispute, draft, settled, current };
  return (
    <div class="review differences" data-record={review.id} data-state={review.state} data-save={leaving.saveState} data-fresh={glance.fresh} data-left={left} onMouseDown={keepFocus}>
      <header class="differences-head">
        <h1>{t("differ", { n: differences.length })}</h1>
        <span class={`badge state-${review.state}`}>{dispute.asManager ? t("managerDecides") : t("round", { round: dispute.round, rounds: dispute.maxRounds })}</span>
        <p class="muted">{t(dispute.asManager ? "managerLead" : dispute.round < dispute.maxRounds ? "roundLead" : "lastRoundLead")}</p>
      </header>
      <div class="review-body">
        <section class="review-card">
          <header class="review-bar">
            <span class="review-source">{sourceText(review)}</span>
            <TravelButtons draft={draft} onTravel={travel} />
            <KeyButton class="small" name="mend" keyName="M" onClick={mend}>{t("mend")}</KeyButton>
          </header>
          <Notice review={review} draft={draft} leaving={leaving} onReload={leave(queue.reload)} />
          <WithheldNotice project={project} withheld={withheld} />
          <Sides {...shown} scroller={scroller} review={review} justExposed={justExposed} onGoTo={goTo} />
          <Exposed scroller={scroller} texts={draft.texts} ranges={justExposed} onTakeBack={takeBack} />
          <div class="review-status" role="status">{hint && left > 0 && <p>{hint}</p>}</div>
        </section>
        <aside class="review-side">
          <ChoicePanel {...shown} onChoose={chooseIfSeen} />
          <DifferenceList {...shown} onGoTo={goTo} />
        </aside>
      </div>
      <Footer review={review} counts={counts} saveState={leaving.saveState} notYet={left ? t("left", { n: left }) : undefined} moves={moves} onHelp={() => setOpen("help")} />
      {open === "help" && <HelpDialog keys={differencesHelp} onClose={close} />}
      {open === "hold" && <HoldDialog draft={draft} onClose={close} onHold={leaving.hold} />}
    </div>
  );
}
