import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Project, SurveyedFile, Treatment, UploadPreview } from "../api/types";
import { EncodingField, encodingName } from "../shared/Encoding";
import { Field, Select } from "../shared/Form";
import { useAction, useLoad } from "../shared/hooks";
import { causeText, messages } from "../shared/i18n";
import { ErrorNotice, Loading } from "../shared/Page";
import { Unsaved } from "../shared/Unsaved";
import { ColumnCells, columnHeadings, KeptWarning } from "./Columns";
import { DropZone } from "./DropZone";
import { Files, idOf } from "./Files";
import { type Choices, type Encodings, fileChoices, inForce, orderOf } from "./order";
import { ColumnPreview, TextPreview } from "./Preview";
import { isSending, UploadState } from "./UploadState";
import { type Uploads, useUploads } from "./useUploads";

const t = messages({
  en: {
    subject: "Subject column", subjectHint: "Whose record it is, such as a patient ID.", automatic: "Automatic", automaticIs: "Automatic ({header})",
    key: "Key column", keyHint: "Tells records apart, such as a note number.", keptKey: "From an earlier import. Choose “None” to stop using it.", noKey: "None: by content", unnamed: "(no header)",
    thisFile: "Of the file that is shown.", names: "Encoding of the zip’s file names", forAll: "Use for all files",
    garbled: "{n} {n|file is|files are} in another encoding, and will be left out until you choose it.", forGarbled: "Read {n|it|them} as {encoding}",
    unreadable: "{n} {n|file|files} cannot be read, and will be left out.", next: "Show the next",
    clutter: "{n} hidden or system {n|file is|files are} passed over.", removed: "{n} {n|file was|files were} removed.", putBack: "Put {n|it|them} back",
    ownChoices: "These choices are for these files. Records that the project already has stay as they are.",
    lost: "The files on this page are not imported yet.", cancel: "Cancel", submit: "Import {n} {n|file|files}",
  },
  ja: {
    subject: "対象者の列", subjectHint: "誰の記録かを示す列（患者IDなど）。", automatic: "自動", automaticIs: "自動（{header}）",
    key: "キーの列", keyHint: "レコードを区別する列（記録番号など）。", keptKey: "以前の取り込みでの指定です。「なし」で解除できます。", noKey: "なし（内容で区別）", unnamed: "（列名なし）",
    thisFile: "表示中のファイルの文字コード。", names: "zip 内のファイル名の文字コード", forAll: "すべてのファイルに適用",
    garbled: "{n}個のファイルは文字コードが合っていません。選び直さないと取り込まれません。", forGarbled: "この{n}個を {encoding} で読む",
    unreadable: "{n}個のファイルは読み込めないため、取り込まれません。", next: "該当するファイルを表示",
    clutter: "隠しファイルやシステムのファイル{n}個は対象外です。", removed: "{n}個のファイルを取り除きました。", putBack: "元に戻す",
    ownChoices: "この指定は今回のファイルに適用します。取り込み済みのレコードは変わりません。",
    lost: "このページのファイルは、まだ取り込まれていません。", cancel: "キャンセル", submit: "{n}個のファイルを取り込む",
  },
});

/** Upload, a preview of each file under the chosen settings, and the start of the import. */
export function NewImport({ project, started }: { project: Project; started: () => void }) {
  const uploads = useUploads(project);
  const any = uploads.staged.length > 0;
  return <DropZone slim={any} take={uploads.add}>{any && <Staging project={project} uploads={uploads} started={started} />}</DropZone>;
}

function Staging({ project, uploads, started }: { project: Project; uploads: Uploads; started: () => void }) {
  const { staged } = uploads;
  const [picked, setPicked] = useState<SurveyedFile>();
  const [encodings, setEncodings] = useState<Encodings>(new Map());
  const [removed, setRemoved] = useState<ReadonlySet<string>>(new Set());
  const [choices, setChoices] = useState<Choices>({});
  // Another import may change the project's meanwhile.
  const [usual] = useState(project.encoding || "utf-8");
  const action = useAction();

  const sending = staged.some(isSending);
  const ids = staged.flatMap((item) => item.id ?? []);
  const asked = sending ? undefined : { uploads: ids, encoding: usual, files: fileChoices(encodings) };
  const survey = useLoad(async () => asked && api("POST /projects/{project}/imports/survey", { project: project.id, body: asked }), [asked]);
  const surveyed = survey.data?.files ?? [];
  const files = surveyed.filter((file) => !removed.has(idOf(file)));
  const readable = files.filter((file) => !file.problem);
  // A zip whose names can be read at last gives way to its files.
  const shown = files.find((file) => picked && idOf(file) === idOf(picked)) ?? files.find((file) => file.upload === picked?.upload) ?? files[0];
  const chosen = inForce(choices, files);
  const namesEncoding = ({ upload }: SurveyedFile) => encodings.get(idOf({ upload })) ?? usual;
  const encodingOf = (file: SurveyedFile) => encodings.get(idOf(file)) ?? usual;
  const wanted = shown && !shown.problem && !survey.loading
    ? { upload: shown.upload, body: { entry: shown.entry, encoding: shown.encoding, namesEncoding: namesEncoding(shown), columns: chosen.columns, subject: chosen.subject } }
    : undefined;
  const preview = useLoad(async () => wanted && { of: wanted, ...(await api("POST /projects/{project}/uploads/{upload}/preview", { project: project.id, ...wanted })) }, [wanted]);
  const data = shown && !preview.error && preview.data && idOf({ ...preview.data.of, ...preview.data.of.body }) === idOf(shown) ? preview.data : undefined;

  const encode = (some: Parameters<typeof idOf>[0][], encoding: string) => setEncodings(new Map([...encodings, ...some.map((file) => [idOf(file), encoding] as const)]));
  const start = async () => {
    try {
      await api("POST /projects/{project}/imports", { project: project.id, body: orderOf(ids, surveyed, removed, namesEncoding, chosen) });
      uploads.forget(staged);
    } finally {
      started(); // It may have begun though the answer was lost.
    }
  };

  const headers = [...new Set(readable.flatMap((file) => file.headers ?? []))];
  const typed = new Set(data?.columns.filter((column) => column.why === "type").map((column) => column.header));
  const columnField = (name: "subject" | "key", value: string, hint: string, unset: string) => {
    const options = [...new Set(["", ...headers.filter((header) => !typed.has(header)), value])];
    return options.length > 1 && (
      <Field label={t(name)} hint={hint}>
        <Select name={name} label={t(name)} value={value} options={options} text={(header) => header || unset} set={(header) => setChoices({ ...choices, [name]: header })} />
      </Field>
    );
  };
  const key = chosen.key ?? survey.data?.key ?? "";
  const garbled = files.filter((file) => file.garbled);
  const others = shown && !shown.problem ? garbled.filter((file) => file.encoding !== shown.encoding) : [];
  const trouble = (name: "garbled" | "unreadable", some: SurveyedFile[]) => some.length > 0 && files.length > 1 && (
    <div class="notice warning row" id={name}>
      <span class="grow">{t(name, { n: some.length })}</span>
      {name === "garbled" && shown && others.length > 0 && <button name="for-garbled" class="small" onClick={() => encode(others, shown.encoding)}>{t("forGarbled", { n: others.length, encoding: encodingName(shown.encoding) })}</button>}
      <button name="next" class="small" onClick={() => setPicked(some[(some.findIndex((file) => file === shown) + 1) % some.length])}>{t("next")}</button>
    </div>
  );
  const takenOut = surveyed.length - files.length;
  const settled = !sending && !survey.loading && !survey.error && !preview.loading && !preview.error;
  return (
    <>
      <Unsaved lost={t("lost")} />
      <UploadState uploads={uploads} />
      <ErrorNotice error={survey.error} retry={survey.reload} />
      {files.length > 0 && <Files files={files} shown={shown} show={setPicked} remove={(file) => setRemoved(new Set([...removed, idOf(file)]))} />}
      {(takenOut > 0 || !!survey.data?.clutter) && (
        <p class="row muted" id="passed-over">
          {!!survey.data?.clutter && <span>{t("clutter", { n: survey.data.clutter })}</span>}
          {takenOut > 0 && <><span>{t("removed", { n: takenOut })}</span><button name="put-back" class="small" onClick={() => setRemoved(new Set())}>{t("putBack", { n: takenOut })}</button></>}
        </p>
      )}
      {trouble("garbled", garbled)}
      {trouble("unreadable", files.filter((file) => file.problem && !file.garbled))}
      {shown && (
        <div class="import-settings">
          <div class="stack">
            <EncodingField value={encodingOf(shown)} hint={files.length > 1 ? t("thisFile") : undefined} set={(encoding) => encode([shown], encoding)} />
            {!shown.problem && files.some((file) => file.encoding !== shown.encoding) && (
              <button name="for-all" class="small" onClick={() => encode(files, shown.encoding)}>{t("forAll")}</button>
            )}
          </div>
          {!!shown.entry && <EncodingField name="names-encoding" label={t("names")} value={namesEncoding(shown)} set={(encoding) => encode([{ upload: shown.upload }], encoding)} />}
          {columnField("subject", chosen.subject ?? "", t("subjectHint"), data?.subject && !chosen.subject ? t("automaticIs", { header: data.subject }) : t("automatic"))}
          {columnField("key", key, t(key && chosen.key === undefined ? "keptKey" : "keyHint"), t("noKey"))}
        </div>
      )}
      {shown?.problem && <p class="notice error" role="alert"><b>{shown.name}</b> {causeText(shown.problem)}</p>}
      <ErrorNotice error={preview.error} retry={preview.reload} />
      {data ? <Preview preview={data} rules={choices.columns ?? {}} set={(columns) => setChoices({ ...choices, columns })} /> : !sending && (survey.loading || preview.loading) && <Loading />}
      {Object.values(chosen.columns ?? {}).includes("keep") && <KeptWarning />}
      {Object.keys(chosen.columns ?? {}).length > 0 && <p class="muted">{t("ownChoices")}</p>}
      <ErrorNotice error={action.error} />
      <div class="row end import-actions">
        <button name="cancel" onClick={() => uploads.remove(staged)}>{t("cancel")}</button>
        <button name="import" class="primary" disabled={!settled || ids.length < staged.length || !readable.length || action.busy} onClick={() => action.run(start)}>{t("submit", { n: readable.length })}</button>
      </div>
    </>
  );
}

function Preview({ preview, rules, set }: { preview: UploadPreview; rules: Record<string, Treatment>; set: (rules: Record<string, Treatment>) => void }) {
  if (preview.format === "pdf" || !preview.columns.some((column) => column.header)) return <TextPreview text={preview.rows.flat().join("\n")} />;
  const own = new Map(Object.entries(rules));
  const columns = preview.columns.map((column, i) => ({
    values: preview.rows.map((row) => row[i]),
    cells: (
      <ColumnCells
        column={{ ...column, header: column.header || t("unnamed"), treatment: own.get(column.header) ?? column.treatment }}
        set={column.header ? (treatment) => set({ ...rules, [column.header]: treatment }) : undefined}
      />
    ),
  }));
  return <ColumnPreview headings={columnHeadings()} columns={columns} />;
}
