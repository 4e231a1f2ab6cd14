// The second step: the review screen's parts, over a document that nobody stores.
import { useMemo, useState } from "preact/hooks";
import type { Result } from "../api/types";
import { KeyButton, LabelBar, RecordBar } from "../review/Bars";
import { documentHelp, HelpDialog, NoBoxDialog } from "../review/Dialogs";
import { Fields } from "../review/Fields";
import { keepFocus, useShortcuts } from "../review/keys";
import { t as reviewText } from "../review/messages";
import { Panels } from "../review/Panels";
import { useEditor, useEdits } from "../review/useEditor";
import { usePreview } from "../review/usePreview";
import { useAction } from "../shared/hooks";
import { omittedName } from "../shared/omitted";
import { ErrorNotice } from "../shared/Page";
import type { DocumentDraft } from "./DocumentDraft";
import { t } from "./messages";
import { tab, update } from "./tab";
import { TableChoice } from "./TableChoice";
import { copy, download } from "./transfer";

type Way = "copied" | "downloaded";

export function CheckStep({ draft }: { draft: DocumentDraft }) {
  useEdits(draft);
  const action = useAction();
  const shown = { ...draft.examined, editable: true };
  const preview = usePreview(draft, draft.result, useMemo(() => ({}), [tab.table, tab.mapping]), null);
  const editor = useEditor(shown, draft, !action.busy, preview.outputs);
  const { marking, view, status } = editor;
  const [helping, setHelping] = useState(false);
  const [taken, setTaken] = useState<{ way: Way; result: Result; mapping: string }>();

  const take = (way: Way) => {
    if (editor.stopsToAsk()) return;
    action.run(async () => {
      await (way === "copied" ? copy : download)(draft);
      setTaken({ way, result: draft.result, mapping: tab.mapping });
    });
  };
  const usual: Way = draft.fileName === undefined && draft.examined.copyable ? "copied" : "downloaded";
  useShortcuts({ ...editor.shortcuts, Enter: editor.glance.guard(() => editor.readOn() || take(usual)), "Shift+Slash": () => setHelping(true) });
  const done = taken?.result === draft.result && taken.mapping === tab.mapping ? taken.way : undefined;
  const shifts = (tab.table === "roles" || tab.table === "surrogate") && draft.result.spans.flat().some(({ label }) => label === "DATE");
  const button = (way: Way, name: "copy" | "download") => (
    <button type="button" name={name} class={way === usual ? `review-go${done ? "" : " primary"}` : undefined} disabled={action.busy} onClick={() => take(way)}>{t(name)}</button>
  );

  return (
    <div ref={editor.root} class="review" data-fresh={editor.glance.fresh} data-editable={!action.busy} onMouseDown={keepFocus}>
      <LabelBar marking={marking} result={draft.result} editable />
      <div class="review-body">
        <section class={`review-card${marking.focus.armed ? ` is-armed label-${marking.focus.armed}` : ""}`}>
          <RecordBar source={draft.fileName ?? t("readThrough")} draft={draft} marking={marking} view={view} onView={editor.setView} onFind={editor.find} onDone={editor.toText}>
            <span onChange={editor.toText}><TableChoice /></span>
          </RecordBar>
          <LeftOut draft={draft} />
          <ErrorNotice error={action.error ?? (draft.state === "offline" || draft.state === "failed" ? draft.error : null)} />
          <Fields scroller={editor.scroller} review={shown} draft={draft} marking={marking} preview={preview} view={view} tryingTable={false} onHint={editor.setHint} />
          <div class="review-status" role="status">{status && <p>{status}</p>}</div>
        </section>
        <aside class="review-side"><Panels draft={draft} marking={marking} preview={preview} editable={!action.busy} onDone={editor.toText} /></aside>
      </div>
      <footer class="review-footer">
        <KeyButton class="quiet" name="help" keyName="?" onClick={() => setHelping(true)}>{reviewText("help")}</KeyButton>
        <p class={`review-progress${done ? " is-done" : ""}`} role="status">
          {t(done ?? (editor.reading.seenEnd ? "mayMiss" : "moreBelow"))} {!done && shifts && t("shifted")}
        </p>
        {done && <button type="button" class="primary" name="to-reveal" onClick={() => update({ step: "reveal" })}>{t("toReveal")}</button>}
        {button("downloaded", "download")}
        {draft.examined.copyable && button("copied", "copy")}
      </footer>
      {editor.closeNoBox && <NoBoxDialog onClose={editor.closeNoBox} />}
      {helping && <HelpDialog keys={documentHelp} onClose={() => { setHelping(false); editor.toText(); }} />}
    </div>
  );
}

function LeftOut({ draft: { examined } }: { draft: DocumentDraft }) {
  const parts = Object.keys(examined.omitted).map(omittedName);
  return (
    <>
      {parts.length > 0 && <p class="notice warning">{t("omitted", { parts: parts.join(t("comma")) })}</p>}
      {examined.unreadable.length > 0 && (
        <details class="notice error document-unreadable">
          <summary>{t("unreadable", { n: examined.unreadable.length })}</summary>
          {examined.unreadable.map((place) => <p>{place}</p>)}
        </details>
      )}
    </>
  );
}
