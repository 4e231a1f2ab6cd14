import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Label } from "../api/types";
import { EncodingField } from "../components/Encoding";
import { Dialog, Field, Select, TextField } from "../components/Form";
import { labelName, messages } from "../i18n";

const t = messages({
  en: {
    title: "Import {file}", verb: "Import", layout: "The file is", label: "Label", header: "Column", headerHint: "Its header, or its number counted from 1.",
    plain: "a plain list", column: "a table (CSV or Excel), such as a staff roster",
    yakka: "the drug price list (薬価基準)", byomei: "the disease master (傷病名)", iyakuhin: "the drug master (医薬品)", shinryo: "the procedure master (診療行為)", manbyo: "the Manbyo dictionary (万病辞書)",
    plainHint: "One term a line. A label may follow after a comma or a tab.", listHint: "As downloaded, zipped or not.",
    imported: "Added {added} {added|term|terms}; {present} {present|was|were} already here.", skipped: " Skipped {skipped} that could be a name.",
  },
  ja: {
    title: "{file} を取り込む", verb: "取り込む", layout: "ファイルの種類", label: "ラベル", header: "列", headerHint: "見出し、または1から数えた列番号。",
    plain: "語の一覧", column: "職員名簿などの表（CSV・Excel）",
    yakka: "薬価基準収載品目リスト", byomei: "傷病名マスター", iyakuhin: "医薬品マスター", shinryo: "診療行為マスター", manbyo: "万病辞書",
    plainHint: "1行に1語を書きます。カンマかタブに続けてラベルを指定できます。", listHint: "ダウンロードしたまま（zip も可）取り込めます。",
    imported: "{added}語を追加しました（登録済み {present}語）。", skipped: "人名と紛らわしい{skipped}語は除きました。",
  },
});

const own = ["plain", "column"] as const;
const masters = ["byomei", "iyakuhin", "shinryo"] as const;
const layouts = [...own, "yakka", ...masters, "manbyo"] as const;
type Layout = (typeof layouts)[number];

type Props = { file: File; path: string; labels: readonly Label[]; usual: Label; published: boolean; done: (outcome: string) => void; close: () => void };

/** Asks what kind of file was picked, and adds its terms to the dictionary at path. */
export function TermImport({ file, path, labels, usual, published, done, close }: Props) {
  const [layout, setLayout] = useState<Layout>("plain");
  const [column, setColumn] = useState("");
  const [label, setLabel] = useState(usual);
  const [encoding, setEncoding] = useState("utf-8");
  const isOwn = own.some((name) => name === layout);
  const submit = async () => {
    const query = new URLSearchParams({ encoding, label, list: isOwn ? "" : layout, column: layout === "column" ? column : "" });
    const counts = await api<{ added: number; present: number; skipped: number }>("POST", `${path}/import?${query}`, file);
    done(t("imported", counts) + (counts.skipped ? t("skipped", counts) : ""));
  };
  return (
    <Dialog title={t("title", { file: file.name })} verb={t("verb")} submit={submit} close={close}>
      <Field label={t("layout")} hint={layout === "column" ? undefined : t(isOwn ? "plainHint" : "listHint")}>
        <Select<Layout> name="layout" label={t("layout")} value={layout} options={published ? layouts : own} text={(name) => t(name)} set={setLayout} />
      </Field>
      {layout === "column" && <TextField name="column" label={t("header")} hint={t("headerHint")} value={column} set={setColumn} />}
      {isOwn && (
        <Field label={t("label")}>
          <Select<Label> name="import-label" label={t("label")} value={label} options={labels} text={labelName} set={setLabel} />
        </Field>
      )}
      {!masters.some((name) => name === layout) && <EncodingField value={encoding} set={setEncoding} />}
    </Dialog>
  );
}
