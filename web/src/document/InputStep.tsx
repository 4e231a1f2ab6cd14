// The first step: a pasted text or a file.
import { EncodingField } from "../shared/Encoding";
import { Field, FileButton } from "../shared/Form";
import type { Action } from "../shared/hooks";
import { ErrorNotice } from "../shared/Page";
import { t } from "./messages";
import { PasteBox } from "./PasteBox";
import { tab, update } from "./tab";
import { TableChoice } from "./TableChoice";
import { maxFileMB } from "./transfer";

interface Props { action: Action; file: File | undefined; onText: () => void; onFile: (file: File) => void }

export function InputStep({ action, file, onText, onFile }: Props) {
  const setEncoding = (encoding: string) => {
    update({ encoding });
    if (file) onFile(file);
  };
  return (
    <div class="document-step document-input">
      <header>
        <h1>{t("title")}</h1>
        <p class="muted">{t("lead")}</p>
      </header>
      {tab.rows > 0 && <p class="notice">{t("continues")}</p>}
      <ErrorNotice error={action.error} />
      <div class="document-halves">
        <PasteBox name="document" label={t("paste")} readOnly={action.busy} value={tab.text} set={(text) => update({ text })} />
        <section class="document-drop">
          <h2>{file?.name ?? t("drop")}</h2>
          <p class="muted">{t("formats", { n: maxFileMB })}</p>
          <FileButton disabled={action.busy} take={([first]) => first && onFile(first)}>{t("chooseFile")}</FileButton>
          <EncodingField value={tab.encoding} set={setEncoding} />
          <small class="muted">{t("encodingHint")}</small>
        </section>
      </div>
      <footer class="row">
        <button type="button" class="primary" name="examine" disabled={action.busy || !tab.text.trim()} onClick={onText}>{t(action.busy ? "examining" : "examine")}</button>
        <Field label={t("table")}><TableChoice /></Field>
      </footer>
    </div>
  );
}
