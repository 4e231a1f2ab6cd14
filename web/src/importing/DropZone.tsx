import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { FileButton } from "../shared/Form";
import { messages } from "../shared/i18n";
import { dropped, type Placed, placed, UnreadableDrop } from "./folders";
import { withStoragesZipped } from "./storages";

const t = messages({
  en: {
    drop: "Drop files, folders or zips here", dropMore: "Drop more here", choose: "Choose files", chooseFolder: "Choose a folder",
    formats: "Text, CSV, TSV, JSON, Parquet, Excel (.xlsx), Word (.docx), PDF, mail (.eml, .mbox), HTML, XML, HL7 v2, SS-MIX2 or FHIR. Text formats may be gzipped. Records that the project already has are not added twice.",
    packing: "Reading the SS-MIX2 storage: {done} of {total} files",
    empty: "There is no file in what you gave.", unreadable: "“{path}” cannot be opened, so nothing of this drop was taken. Copy it to this computer and drop it again.",
  },
  ja: {
    drop: "ここにファイル、フォルダー、zip をドロップ", dropMore: "追加するものをドロップ", choose: "ファイルを選択", chooseFolder: "フォルダーを選択",
    formats: "テキスト、CSV、TSV、JSON、Parquet、Excel（.xlsx）、Word（.docx）、PDF、メール（.eml、.mbox）、HTML、XML、HL7 v2、SS-MIX2、FHIR。テキスト形式は .gz のままでも使えます。取り込み済みのレコードが重複することはありません。",
    packing: "SS-MIX2 ストレージを読み込み中：{total}個中{done}個",
    empty: "中にファイルがありません。", unreadable: "「{path}」を開けないため、今回ドロップしたものは追加していません。このパソコンにコピーしてから、もう一度ドロップしてください。",
  },
});

const byPath = new Intl.Collator("ja", { numeric: true });

/** A card that takes files and folders, dropped anywhere on it or picked. */
export function DropZone({ slim, take, children }: { slim: boolean; take: (files: Placed[]) => void; children: ComponentChildren }) {
  const folder = useRef<HTMLInputElement>(null);
  const [over, setOver] = useState(false);
  const [trouble, setTrouble] = useState<{ key: "empty" | "unreadable"; path: string }>();
  const [packing, setPacking] = useState<{ done: number; total: number }>();
  // Nobody would take an upload off the server again that began after the page was left.
  const left = useRef(false);
  useEffect(() => () => void (left.current = true), []);
  const give = async (given: Placed[] | Promise<Placed[]>) => {
    try {
      const files = (await given).sort((a, b) => byPath.compare(a.path, b.path));
      setTrouble(files.length ? undefined : { key: "empty", path: "" });
      const ready = await withStoragesZipped(files, (done, total) => setPacking({ done, total }));
      if (!left.current) take(ready);
    } catch (error) {
      setTrouble({ key: "unreadable", path: error instanceof UnreadableDrop ? error.message : "" });
    }
    setPacking(undefined);
  };
  const drag = (event: DragEvent) => {
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type !== "drop" || !event.dataTransfer) return;
    void give(dropped(event.dataTransfer));
  };
  const pickFolder = (input: HTMLInputElement) => {
    void give([...(input.files ?? [])].map(placed));
    input.value = ""; // Else picking the same folder again is no change.
  };
  return (
    <section class="card stack" id="new-import" onDragOver={drag} onDragLeave={drag} onDrop={drag}>
      <div class={`drop-zone ${slim ? "slim" : ""} ${over ? "over" : ""}`}>
        <h2>{t(slim ? "dropMore" : "drop")}</h2>
        <div class="row">
          <FileButton multiple take={(files) => void give(files.map(placed))}>{t("choose")}</FileButton>
          <button type="button" onClick={() => folder.current?.click()}>{t("chooseFolder")}</button>
          <input ref={folder} type="file" name="folder" hidden {...{ webkitdirectory: true }} onChange={(event) => pickFolder(event.currentTarget)} />
        </div>
        {!slim && <p class="muted">{t("formats")}</p>}
      </div>
      {packing && <label class="import-progress">{t("packing", packing)}<progress max={packing.total} value={packing.done} /></label>}
      {trouble && <p class="notice error" role="alert">{t(trouble.key, { path: trouble.path })}</p>}
      {children}
    </section>
  );
}
