import { useState } from "preact/hooks";
import type { SurveyedFile } from "../api/types";
import { encodingName } from "../shared/Encoding";
import { messages } from "../shared/i18n";

const t = messages({
  en: { remove: "Remove {file}", garbled: "Choose its encoding", unreadable: "Cannot be read", more: "Show {n} more" },
  ja: { remove: "{file} を取り除く", garbled: "文字コードを選択", unreadable: "読み込めません", more: "ほか{n}個を表示" },
});

/** Tells a file from the others of an import. That of a zip itself has no entry. */
export const idOf = ({ upload, entry }: Pick<SurveyedFile, "upload" | "entry">) => `${upload}/${entry ?? 0}`;

const atOnce = 200;

/** The files of an import, of which one is shown in the preview. */
export function Files({ files, shown, show, remove }: { files: SurveyedFile[]; shown?: SurveyedFile; show: (file: SurveyedFile) => void; remove: (file: SurveyedFile) => void }) {
  const [listed, setListed] = useState(atOnce);
  return (
    <ul class="staged">
      {files.filter((file, i) => i < listed || file === shown).map((file) => (
        <li key={idOf(file)} class={file === shown ? "shown" : ""}>
          <button name="show" class="quiet small" title={file.name} aria-pressed={file === shown} onClick={() => show(file)}>
            <span class="clip">{file.name}</span>
            {file.problem ? <small class="danger">{t(file.garbled ? "garbled" : "unreadable")}</small> : <small class="muted">{encodingName(file.encoding)}</small>}
          </button>
          <button name="remove" class="quiet small" aria-label={t("remove", { file: file.name })} title={t("remove", { file: file.name })} onClick={() => remove(file)}>×</button>
        </li>
      ))}
      {files.length > listed && <li><button class="quiet small" onClick={() => setListed(listed + atOnce)}>{t("more", { n: Math.min(files.length - listed, atOnce) })}</button></li>}
    </ul>
  );
}
