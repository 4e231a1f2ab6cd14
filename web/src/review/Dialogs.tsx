import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "./messages";

function Modal({ title, onClose, children }: { title: string; onClose: () => void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return <dialog ref={dialog} class="review-dialog" aria-label={title} onClose={onClose}><h2>{title}</h2>{children}</dialog>;
}

const closeDialog = (event: Event) => (event.currentTarget as Element).closest("dialog")?.close();

export function HoldDialog({ onHold, onClose }: { onHold: (reason: string) => void; onClose: () => void }) {
  const [reason, setReason] = useState("");
  const submit = (event: Event) => {
    event.preventDefault();
    closeDialog(event);
    onHold(reason.trim());
  };
  return (
    <Modal title={t("holdTitle")} onClose={onClose}>
      <form class="stack review-hold" onSubmit={submit}>
        <p class="muted">{t("holdText")}</p>
        <label class="form-field">
          <span>{t("holdReason")}</span>
          <input name="reason" required pattern=".*\S.*" maxLength={500} autocomplete="off" value={reason} onInput={(event) => setReason(event.currentTarget.value)} />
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
    ["Ctrl+← Ctrl+→", "keyStart"], ["C", "keyReplace"], ["A", "keyPerson"], ["Ctrl+Z Ctrl+Y", "keyUndo"], ["Esc", "keyEscape"],
  ]],
  ["helpMove", [["← →", "keyMarks"], ["N", "keyNearMiss"], ["F", "keyFind"], ["G", "keyMatch"], ["↑ ↓", "keyScroll"], ["L", "keyFilter"], ["V", "keyView"]]],
  ["helpRecord", [["Enter", "keyConfirm"], ["H", "keyHold"], ["S", "keySkip"], ["B", "keyBack"], ["O", "keyReopen"], ["P", "keyTable"], ["?", "keyHelp"]]],
];

export const documentHelp: typeof help = [...help.slice(0, 2), ["helpDocument", [["Enter", "keyTake"], ["?", "keyHelp"]]]];

export const differencesHelp: typeof help = [
  ["helpDifferences", [["1–5", "keyPick"], ["← →", "keyDifferences"], ["Ctrl+Z Ctrl+Y", "keyUndo"], ["M", "keyMend"], ["↑ ↓", "keyScroll"]]],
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
