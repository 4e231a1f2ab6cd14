import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { FileButton } from "../shared/Form";
import { messages } from "../shared/i18n";
import { dropped, type Placed, placed, UnreadableDrop } from "./folders";

const t = messages({
  en: {
    drop: "Drop files, folders or zips here", dropMore: "Drop more here", choose: "Choose files", chooseFolder: "Choose a folder",
    formats: "Text, CSV, TSV, JSON, Parquet, Excel (.xlsx), Word (.docx), HL7 v2 or FHIR. Records that the project already has are not added twice.",
    empty: "There is no file in what you gave.", unreadable: "“{path}” cannot be opened, so nothing of this drop was taken. Copy it to this computer and drop it again.",
  },
  ja: {
    drop: "ここにファイル、フォルダー、zip をドロップ", dropMore: "追加するものをドロップ", choose: "ファイルを選択", chooseFolder: "フォルダーを選択",
    formats: "テキスト、CSV、TSV、JSON、Parquet、Excel（.xlsx）、Word（.docx）、HL7 v2、FHIR。取り込み済みのレコードが重複することはありません。",
    empty: "中にファイルがありません。", unreadable: "「{path}」を開けないため、今回ドロップしたものは追加していません。このパソコンにコピーしてから、もう一度ドロップしてください。",
  },
});

/** A card that takes files and folders, dropped anywhere on it or picked. */
export function DropZone({ slim, take, children }: { slim: boolean; take: (files: Placed[]) => void; children: ComponentChildren }) {
  const folder = useRef<HTMLInputElement>(null);
  const [over, setOver] = useState(false);
  const [trouble, setTrouble] = useState<{ key: "empty" | "unreadable"; path: string }>();
  const give = (files: Placed[]) => {
    setTrouble(files.length ? undefined : { key: "empty", path: "" });
    take(files.sort((a, b) => a.path.localeCompare(b.path, "ja", { numeric: true })));
  };
  const drag = (event: DragEvent) => {
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type !== "drop" || !event.dataTransfer) return;
    dropped(event.dataTransfer).then(give, (error: unknown) => setTrouble({ key: "unreadable", path: error instanceof UnreadableDrop ? error.message : "" }));
  };
  const pickFolder = (input: HTMLInputElement) => {
    give([...(input.files ?? [])].map(placed));
    input.value = ""; // Else picking the same folder again is no change.
  };
  return (
    <section class="card stack" id="new-import" onDragOver={drag} onDragLeave={drag} onDrop={drag}>
      <div class={`drop-zone ${slim ? "slim" : ""} ${over ? "over" : ""}`}>
        <h2>{t(slim ? "dropMore" : "drop")}</h2>
        <div class="row">
          <FileButton multiple take={(files) => give(files.map(placed))}>{t("choose")}</FileButton>
          <button type="button" onClick={() => folder.current?.click()}>{t("chooseFolder")}</button>
          <input ref={folder} type="file" name="folder" hidden {...{ webkitdirectory: true }} onChange={(event) => pickFolder(event.currentTarget)} />
        </div>
        {!slim && <p class="muted">{t("formats")}</p>}
      </div>
      {trouble && <p class="notice error" role="alert">{t(trouble.key, { path: trouble.path })}</p>}
      {children}
    </section>
  );
}
