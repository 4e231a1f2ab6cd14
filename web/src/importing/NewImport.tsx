import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { ImportSettings, Project, Treatment, UploadPreview } from "../api/types";
import { EncodingField } from "../shared/Encoding";
import { Field, FileButton, Select } from "../shared/Form";
import { useAction, useLoad } from "../shared/hooks";
import { messages, problemText } from "../shared/i18n";
import { List } from "../shared/List";
import { ErrorNotice, Loading } from "../shared/Page";
import { ColumnCells, columnHeadings, KeptWarning } from "./Columns";
import { type Staged, useUploads } from "./useUploads";

const t = messages({
  en: {
    drop: "Drop files here", dropMore: "Drop more files here", formats: "Text, CSV, TSV, JSON, Excel (.xlsx), Word (.docx), HL7 v2 or FHIR. Records that the project already has are not added twice.",
    choose: "Choose files", remove: "Remove", show: "Preview this file",
    subject: "Subject column", subjectHint: "Whose record it is, such as a patient ID.", automatic: "Automatic", automaticIs: "Automatic ({header})",
    key: "Key column", keyHint: "Tells records apart, such as a note number.", noKey: "As before, or by content",
    values: "First values", start: "The start of the text", unnamed: "(no header)",
    failed: "{n} {n|file|files} did not arrive. Send {n|it|them} again, or leave {n|it|them} out.", retry: "Send again", leaveOut: "Leave out",
    ownChoices: "These choices are for these files. Records that the project already has stay as they are.",
    cancel: "Cancel", submit: "Import {n} {n|file|files}",
  },
  ja: {
    drop: "ここにファイルをドロップ", dropMore: "追加するファイルをドロップ", formats: "テキスト、CSV、TSV、JSON、Excel（.xlsx）、Word（.docx）、HL7 v2、FHIR。取り込み済みのレコードが重複することはありません。",
    choose: "ファイルを選択", remove: "取り除く", show: "このファイルをプレビュー",
    subject: "対象者の列", subjectHint: "誰の記録かを示す列（患者IDなど）。", automatic: "自動", automaticIs: "自動（{header}）",
    key: "キーの列", keyHint: "レコードを区別する列（記録番号など）。", noKey: "前回と同じ（初回は内容で区別）",
    values: "先頭の値", start: "本文の先頭", unnamed: "（列名なし）",
    failed: "{n}個のファイルを送れませんでした。送り直すか、取り除いてください。", retry: "送り直す", leaveOut: "取り除く",
    ownChoices: "この指定は今回のファイルに適用します。取り込み済みのレコードは変わりません。",
    cancel: "キャンセル", submit: "{n}個のファイルを取り込む",
  },
});

/** Upload, a preview under the chosen settings, and the start of the import. */
export function NewImport({ project, started }: { project: Project; started: () => void }) {
  const uploads = useUploads(project);
  const { staged } = uploads;
  const [picked, setPicked] = useState<Staged>();
  // columns holds the user's own choices alone: the machine goes on checking the cells of the others.
  const [settings, setSettings] = useState<ImportSettings>({});
  const [over, setOver] = useState(false);
  const action = useAction();

  const ready = staged.filter((item): item is Staged & { id: number } => item.id !== undefined);
  const failed = staged.filter((item) => item.error);
  const shown = ready.find((item) => item === picked) ?? ready[0];
  const chosen = { encoding: project.encoding || "utf-8", ...settings };
  const preview = useLoad(async () => shown && api("POST /projects/{project}/uploads/{upload}/preview", { project: project.id, upload: shown.id, body: chosen }), [shown?.id, chosen]);
  const change = (part: ImportSettings) => setSettings({ ...settings, ...part });
  const finish = (how: (items: Staged[]) => void) => {
    how(staged);
    setSettings({});
  };
  const start = async () => {
    await api("POST /projects/{project}/imports", { project: project.id, body: { uploads: ready.map((item) => item.id), ...chosen } });
    finish(uploads.forget);
    started();
  };
  const drag = (event: DragEvent) => {
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") uploads.add([...(event.dataTransfer?.files ?? [])]);
  };

  const data = preview.error ? undefined : preview.data;
  const headers = data?.columns.filter((column) => column.why !== "type").map((column) => column.header).filter(Boolean) ?? [];
  const columnField = (name: "subject" | "key", hint: string, unset: string) => (headers.length > 0 || settings[name]) && (
    <Field label={t(name)} hint={hint}>
      <Select name={name} label={t(name)} value={settings[name] ?? ""} options={[...new Set(["", ...headers, settings[name] ?? ""])]} text={(header) => header || unset} set={(header) => change({ [name]: header })} />
    </Field>
  );
  const uploading = staged.some((item) => item.id === undefined && !item.error);
  return (
    <section class="card stack" id="new-import" onDragOver={drag} onDragLeave={drag} onDrop={drag}>
      <div class={`drop-zone ${staged.length ? "slim" : ""} ${over ? "over" : ""}`}>
        <h2>{t(staged.length ? "dropMore" : "drop")}</h2>
        <FileButton multiple take={uploads.add}>{t("choose")}</FileButton>
        {!staged.length && <p class="muted">{t("formats")}</p>}
      </div>
      {staged.length > 0 && (
        <>
          <ul class="staged">
            {staged.map((item) => (
              <li class={item === shown ? "shown" : ""}>
                <button class="quiet small" title={t("show")} aria-pressed={item === shown} onClick={() => setPicked(item)}><span class="clip">{item.file.name}</span></button>
                {item.error ? <span class="danger" role="alert">{problemText(item.error)}</span> : item.id === undefined && <progress max={item.file.size} value={item.sent} />}
                <button class="quiet small" aria-label={t("remove")} title={t("remove")} onClick={() => uploads.remove([item])}>×</button>
              </li>
            ))}
          </ul>
          <div class="import-settings">
            <EncodingField value={chosen.encoding} set={(encoding) => change({ encoding, columns: undefined, subject: undefined, key: undefined })} />
            {columnField("subject", t("subjectHint"), data?.subject && !settings.subject ? t("automaticIs", { header: data.subject }) : t("automatic"))}
            {columnField("key", t("keyHint"), t("noKey"))}
          </div>
          <ErrorNotice error={preview.error} />
          {data ? <Preview preview={data} rules={settings.columns ?? {}} set={(columns) => change({ columns })} /> : (uploading || preview.loading) && <Loading />}
          {Object.values(settings.columns ?? {}).includes("keep") && <KeptWarning />}
          {settings.columns && <p class="muted">{t("ownChoices")}</p>}
          {failed.length > 0 && (
            <div class="notice warning row" id="failed-uploads" role="alert">
              <span class="grow">{t("failed", { n: failed.length })}</span>
              <button name="retry" class="small" onClick={() => uploads.retry(failed)}>{t("retry")}</button>
              <button name="leave-out" class="small" onClick={() => uploads.remove(failed)}>{t("leaveOut")}</button>
            </div>
          )}
          <ErrorNotice error={action.error} />
          <div class="row end import-actions">
            <button onClick={() => finish(uploads.remove)}>{t("cancel")}</button>
            <button name="import" class="primary" disabled={uploading || failed.length > 0 || !data || preview.loading || action.busy} onClick={() => action.run(start)}>{t("submit", { n: ready.length })}</button>
          </div>
        </>
      )}
    </section>
  );
}

function Preview({ preview, rules, set }: { preview: UploadPreview; rules: Record<string, Treatment>; set: (rules: Record<string, Treatment>) => void }) {
  if (!preview.columns.some((column) => column.header)) {
    return <List headings={[t("start")]}><tr><td><p class="text-start">{preview.rows.flat().join("\n")}</p></td></tr></List>;
  }
  const own = new Map(Object.entries(rules));
  return (
    <List headings={[...columnHeadings(), t("values")]}>
      {preview.columns.map((column, i) => (
        <tr key={i}>
          <ColumnCells
            column={{ ...column, header: column.header || t("unnamed"), treatment: own.get(column.header) ?? column.treatment }}
            set={(treatment) => set({ ...rules, [column.header]: treatment })}
          />
          <td class="wide"><span class="clip samples">{preview.rows.map((row) => row[i] && <span>{row[i]}</span>)}</span></td>
        </tr>
      ))}
    </List>
  );
}
