import "../importing/problems";
import { useState } from "preact/hooks";
import { api, ApiError } from "../api/client";
import type { Label, TermsImported } from "../api/types";
import { ColumnPreview } from "../importing/Preview";
import { EncodingField } from "../shared/Encoding";
import { Dialog, Field, Select } from "../shared/Form";
import { useLoad } from "../shared/hooks";
import { formatNumber, formatTime, labelName, messages } from "../shared/i18n";
import { List } from "../shared/List";
import { ErrorNotice } from "../shared/Page";

const t = messages({
  en: {
    title: "Import {file}", verb: "Import", layout: "The file is", label: "Label", header: "Column", labelOf: "Label of {header}", leaveOut: "Leave out",
    headed: "The first row holds headers", chooseColumn: "Choose a label for each column that holds terms.",
    plain: "a list, or a table such as a roster",
    yakka: "the drug price list (薬価基準)", byomei: "the disease master (傷病名)", iyakuhin: "the drug master (医薬品)", shinryo: "the procedure master (診療行為)", manbyo: "the Manbyo dictionary (万病辞書)",
    plainHint: "One term a line, or a CSV or Excel file.", listHint: "As downloaded, zipped or not.",
    ahead: "{added} {added|term is|terms are} new; {present} {present|is|are} already here.", skippedAhead: " {skipped} that could be a name will be left out.",
    history: "Imported files", when: "When", terms: "Terms", undo: "Undo", undoTitle: "Undo this import?", commandLine: "Command line",
    undoText: "{n} {n|term|terms} that only this file gave will be removed. What people have marked or masked stays hidden.",
    imported: "Added {added} {added|term|terms}; {present} {present|was|were} already here.", skipped: " Skipped {skipped} that could be a name.",
  },
  ja: {
    title: "{file} を取り込む", verb: "取り込む", layout: "ファイルの種類", label: "ラベル", header: "列", labelOf: "{header} のラベル", leaveOut: "取り込まない",
    headed: "先頭の行は見出し", chooseColumn: "語の入っている列のラベルを選んでください。",
    plain: "語の一覧、または職員名簿などの表",
    yakka: "薬価基準収載品目リスト", byomei: "傷病名マスター", iyakuhin: "医薬品マスター", shinryo: "診療行為マスター", manbyo: "万病辞書",
    plainHint: "1行に1語のテキストか、CSV・Excel ファイル。", listHint: "ダウンロードしたまま（zip も可）取り込めます。",
    ahead: "新しい語は{added}語です（登録済み {present}語）。", skippedAhead: "人名と紛らわしい{skipped}語は除きます。",
    history: "取り込んだファイル", when: "日時", terms: "語数", undo: "取り消す", undoTitle: "この取り込みを取り消しますか？", commandLine: "コマンドライン",
    undoText: "このファイルだけに含まれていた{n}語を削除します。担当者が付けたラベルや置き換えはそのまま残ります。",
    imported: "{added}語を追加しました（登録済み {present}語）。", skipped: "人名と紛らわしい{skipped}語は除きました。",
  },
});

const masters = ["byomei", "iyakuhin", "shinryo"] as const;
const layouts = ["plain", "yakka", ...masters, "manbyo"] as const;
type Layout = (typeof layouts)[number];

interface DictionaryIds { project: number; dictionary: "protected" | "identifiers" }

type Props = { file: File; ids: DictionaryIds; labels: readonly Label[]; usual: Label; done: (outcome: string) => void; close: () => void };

/** Asks what kind of file was picked, and adds its terms to a dictionary. */
export function TermImport({ file, ids, labels, usual, done, close }: Props) {
  const [layout, setLayout] = useState<Layout>("plain");
  const [label, setLabel] = useState(usual);
  const [encoding, setEncoding] = useState("utf-8");
  const [headed, setHeaded] = useState<boolean>();
  // A person's own choices, by header. Without any, the server reads the columns that it knows.
  const [chosen, setChosen] = useState<ReadonlyMap<string, string>>(new Map());
  const isOwn = layout === "plain";
  const table = useLoad(async () => (isOwn ? api("POST /projects/{project}/dictionaries/{dictionary}/columns", { ...ids, encoding, headed: headed === undefined ? undefined : headed ? "true" : "false", body: file }) : undefined), [isOwn, encoding, headed]);
  const columns = (isOwn && table.data?.columns.map((column) => ({ ...column, label: chosen.get(column.header) ?? column.label }))) || [];
  const unlabelled = columns.length > 0 && columns.every((column) => !column.label);
  const byHand = columns.length > 0 && (headed !== undefined || columns.some((column) => chosen.has(column.header)));
  const query = {
    encoding, list: isOwn ? "" : layout, label: columns.length ? usual : label,
    columns: byHand ? columns.map((column) => column.label).join() : "", headed: table.data?.headed,
  };
  const send = (dryRun: boolean) => api("POST /projects/{project}/dictionaries/{dictionary}/import", { ...ids, ...query, dryRun, body: file });
  const ahead = useLoad(async () => (table.loading ? undefined : send(true)), [query, table.loading]);
  const submit = async () => {
    const { added, present, skipped } = await send(false);
    done(t("imported", { added, present }) + (skipped ? t("skipped", { skipped }) : ""));
  };
  const error = table.loading || ahead.loading ? undefined : (table.error ?? ahead.error);
  // Advice on headers is beside the point where columns can be chosen.
  const worthSaying = !unlabelled || (error instanceof ApiError && error.code === "list-of-people");
  const shown = table.loading || ahead.loading || error || unlabelled ? undefined : ahead.data;
  const cells = ({ header, label: own }: (typeof columns)[number]) => (
    <>
      <td class="column-name">{header}</td>
      <td class="fit">
        <Select name="column-label" label={t("labelOf", { header })} value={own} options={["", ...labels]} text={(name) => (name ? labelName(name as Label) : t("leaveOut"))} set={(name) => setChosen(new Map([...chosen, [header, name]]))} />
      </td>
    </>
  );
  return (
    <Dialog title={t("title", { file: file.name })} verb={t("verb")} waiting={!shown} submit={submit} close={close}>
      {ids.dictionary === "protected" && (
        <Field label={t("layout")} hint={t(isOwn ? "plainHint" : "listHint")}>
          <Select<Layout> name="layout" label={t("layout")} value={layout} options={layouts} text={(name) => t(name)} set={setLayout} />
        </Field>
      )}
      {!masters.some((name) => name === layout) && <EncodingField value={encoding} set={setEncoding} />}
      {isOwn && !columns.length && (
        <Field label={t("label")}>
          <Select<Label> name="import-label" label={t("label")} value={label} options={labels} text={labelName} set={setLabel} />
        </Field>
      )}
      {(columns.length > 0 || (isOwn && headed !== undefined)) && (
        <label class="check"><input type="checkbox" name="headed" checked={headed ?? table.data?.headed} onChange={(event) => setHeaded(event.currentTarget.checked)} />{t("headed")}</label>
      )}
      {columns.length > 0 && <ColumnPreview headings={[t("header"), t("label")]} columns={columns.map((column) => ({ cells: cells(column), values: column.values }))} />}
      {worthSaying && <ErrorNotice error={error} />}
      {unlabelled && <p class="muted">{t("chooseColumn")}</p>}
      {shown && (
        <div id="terms-ahead" class="stack">
          <p>{t("ahead", { added: shown.added, present: shown.present })}{shown.skipped > 0 && t("skippedAhead", { skipped: shown.skipped })}</p>
          <p class="scrolls">{shown.first?.map((term) => <><span class={`badge label-${term.label}`} title={labelName(term.label)}>{term.term}</span>{" "}</>)}</p>
        </div>
      )}
    </Dialog>
  );
}

/** The files that were read into a dictionary. They are loaded again when revision changes. */
export function TermImports({ ids, revision, undone }: { ids: DictionaryIds; revision: unknown; undone: () => void }) {
  const imports = useLoad(() => api("GET /projects/{project}/dictionaries/{dictionary}/imports", { ...ids }), [revision]);
  const [undoing, setUndoing] = useState<TermsImported>();
  if (!imports.data?.length) return <ErrorNotice error={imports.error} retry={imports.reload} />;
  return (
    <details id="term-imports">
      <summary>{t("history")}</summary>
      <List headings={[t("when"), t("terms"), ""]}>
        {imports.data.map((each) => (
          <tr key={each.id}>
            <td class="wide">{formatTime(each.createdAt)} <small class="muted">{each.user || t("commandLine")}</small></td>
            <td class="fit">{formatNumber(each.terms)}</td>
            <td class="fit"><button name="undo" class="quiet small danger" onClick={() => setUndoing(each)}>{t("undo")}</button></td>
          </tr>
        ))}
      </List>
      {undoing && (
        <Dialog title={t("undoTitle")} verb={t("undo")} danger submit={() => api("DELETE /projects/{project}/dictionaries/{dictionary}/imports/{import}", { ...ids, import: undoing.id }).then(undone)} close={() => setUndoing(undefined)}>
          <p>{t("undoText", { n: undoing.alone })}</p>
        </Dialog>
      )}
    </details>
  );
}
