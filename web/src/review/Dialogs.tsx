import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Draft } from "./draft";
import { t } from "./messages";

function Modal({ title, onClose, children }: { title: string; onClose: () => void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return <dialog ref={dialog} class="review-dialog" aria-label={title} onClose={onClose}><h2>{title}</h2>{children}</dialog>;
}

const closeDialog = (event: Event) => (event.currentTarget as Element).closest("dialog")?.close();

/** Takes the typing that was meant for a replacement box which is not there, and would else run as shortcuts. */
export function NoBoxDialog({ onClose }: { onClose: () => void }) {
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter") return;
    event.stopPropagation();
    closeDialog(event);
  };
  return (
    <Modal title={t("noBoxTitle")} onClose={onClose}>
      <div class="stack review-hold" tabIndex={-1} autofocus onKeyDown={onKeyDown}>
        <p>{t("noBoxText")}</p>
        <div class="row end"><button type="button" onClick={closeDialog}>{t("close")} <kbd>Esc</kbd></button></div>
      </div>
    </Modal>
  );
}

export function HoldDialog({ draft, onHold, onClose }: { draft: Draft; onHold: () => void; onClose: () => void }) {
  const submit = (event: Event) => {
    event.preventDefault();
    closeDialog(event);
    onHold();
  };
  return (
    <Modal title={t("holdTitle")} onClose={onClose}>
      <form class="stack review-hold" onSubmit={submit}>
        <p class="muted">{t("holdText")}</p>
        <label class="form-field">
          <span>{t("holdReason")}</span>
          <input name="reason" required pattern=".*\S.*" maxLength={500} autocomplete="off" defaultValue={draft.holdReason} onInput={(event) => (draft.holdReason = event.currentTarget.value)} />
        </label>
        <div class="row end">
          <button type="button" onClick={closeDialog}>{t("cancel")}</button>
          <button class="primary">{t("hold")}</button>
        </div>
      </form>
    </Modal>
  );
}

type Text = Parameters<typeof t>[0];

const help: [Text, [string, Text][]][] = [
  ["helpMark", [
    ["1–9 0", "keyIdentifier"], ["Q W E R T", "keyProtected"], ["Delete", "keyRemove"], ["Shift+← Shift+→", "keyEnd"],
    ["Ctrl+← Ctrl+→", "keyStart"], ["C", "keyReplace"], ["A", "keyPerson"], ["Z", "keyTakeBack"], ["Ctrl+Z Ctrl+Y", "keyUndo"], ["Esc", "keyEscape"],
  ]],
  ["helpMove", [["← →", "keyMarks"], ["N", "keyNearMiss"], ["F", "keyFind"], ["G", "keyMatch"], ["↑ ↓", "keyScroll"], ["L", "keyFilter"], ["V", "keyView"]]],
  ["helpRecord", [["Enter", "keyConfirm"], ["H", "keyHold"], ["S", "keySkip"], ["B", "keyBack"], ["O", "keyReopen"], ["P", "keyTable"], ["?", "keyHelp"]]],
];

export const documentHelp: typeof help = [...help.slice(0, 2), ["helpDocument", [["Enter", "keyTake"], ["?", "keyHelp"]]]];

export const differencesHelp: typeof help = [
  ["helpDifferences", [["1–5", "keyPick"], ["← →", "keyDifferences"], ["Z", "keyTakeBack"], ["Ctrl+Z Ctrl+Y", "keyUndo"], ["M", "keyMend"], ["↑ ↓", "keyScroll"]]],
  ["helpRecord", [["Enter", "keySettled"], ["H", "keyHold"], ["S", "keySkip"], ["B", "keyBack"], ["?", "keyHelp"]]],
];

export function HelpDialog({ keys = help, onClose }: { keys?: typeof help; onClose: () => void }) {
  return (
    <Modal title={t("help")} onClose={onClose}>
      <div class="review-help">
        {keys.map(([heading, rows]) => (
          <section key={heading}>
            <h3>{t(heading)}</h3>
            <dl>{rows.map(([keys, text]) => <div key={text}><dt>{t(text)}</dt><dd>{keys.split(" ").map((key) => <kbd key={key}>{key}</kbd>)}</dd></div>)}</dl>
          </section>
        ))}
      </div>
      <div class="row end"><button type="button" onClick={closeDialog}>{t("close")} <kbd>Esc</kbd></button></div>
    </Modal>
  );
}
