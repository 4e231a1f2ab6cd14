import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Column, Project, Treatment } from "../api/types";
import { Dialog, Select } from "../shared/Form";
import { type Loaded, useLoad } from "../shared/hooks";
import { labelName, messages } from "../shared/i18n";
import { List } from "../shared/List";
import { identifierLabels } from "../shared/names";
import { Await, ErrorNotice } from "../shared/Page";

const t = messages({
  en: {
    column: "Column", treatment: "Treatment", why: "Why", of: "Treatment of {header}",
    text: "Free text: detect and review", keep: "Keep as it is", drop: "Leave out", whole: "Always replace: {label}",
    rule: "Chosen by a person", type: "From the data type", header: "From the header", values: "From the values", code: "Holds codes", measurement: "Holds measurements", quantity: "Holds quantities", default: "By default",
    title: "Columns", lead: "A change applies to the records that are already imported.",
    change: "Change the treatment of “{header}”?", verb: "Change", harmless: "Nothing becomes readable, and no review is repeated.",
    exposed: "Text that is hidden now becomes readable in {n} {n|record|records}.", reopened: "{n} confirmed {n|record goes|records go} back to review.",
    restarted: "The review of {n} {n|record|records} starts again.",
    kept: "A kept column is released exactly as it is, with any identifier in it.",
    changed: "The treatment was changed. {n} {n|record goes|records go} back to review.",
  },
  ja: {
    column: "列", treatment: "扱い", why: "根拠", of: "{header} の扱い",
    text: "自由記述：検出して確認", keep: "そのまま残す", drop: "出力しない", whole: "常に置換：{label}",
    rule: "手動で指定", type: "データ型から判定", header: "列名から判定", values: "値から判定", code: "コードの列", measurement: "測定値の列", quantity: "数量の列", default: "既定の扱い",
    title: "列の扱い", lead: "変更は、取り込み済みのレコードにも適用されます。",
    change: "「{header}」の扱いを変更しますか？", verb: "変更する", harmless: "読めるようになる内容も、確認のやり直しもありません。",
    exposed: "{n}件のレコードで、現在は伏せている内容が読めるようになります。", reopened: "確定済みの{n}件が確認待ちに戻ります。",
    restarted: "確認途中の{n}件は、最初から確認し直します。",
    kept: "「そのまま残す」にした列は、識別子が含まれていてもそのままリリースされます。",
    changed: "扱いを変更しました。確認待ちに戻るレコードは{n}件です。",
  },
});

const treatments: Treatment[] = ["text", "keep", "drop", ...identifierLabels];
const reasons = ["rule", "type", "header", "values", "code", "measurement", "quantity", "default"] as const;

const treatmentName = (treatment: Treatment) => (treatment === "text" || treatment === "keep" || treatment === "drop" ? t(treatment) : t("whole", { label: labelName(treatment) }));

export const columnHeadings = () => [t("column"), t("treatment"), t("why")];

export const KeptWarning = () => <p class="notice warning">{t("kept")}</p>;

/** The cells below columnHeadings. Without set, the treatment is only shown. */
export function ColumnCells({ column, set }: { column: Column; set?: (treatment: Treatment) => void }) {
  const reason = reasons.find((each) => each === column.why);
  return (
    <>
      <td class="column-name">{column.header}</td>
      <td class="fit">{set ? <Select name="treatment" label={t("of", { header: column.header })} value={column.treatment} options={treatments} text={treatmentName} set={set} acts /> : treatmentName(column.treatment)}</td>
      <td class="fit muted">{reason ? t(reason) : column.why}</td>
    </>
  );
}

/** The columns of what a project has imported. */
export function ProjectColumns({ project, columns, changed }: { project: Project; columns: Loaded<Column[]>; changed: () => void }) {
  const [change, setChange] = useState<Column & { to: Treatment }>();
  const [reopened, setReopened] = useState<number>();
  const apply = async (header: string, treatment: Treatment) => {
    setReopened((await api("PUT /projects/{project}/columns", { project: project.id, body: { header, treatment } })).reopened);
    changed();
  };
  if (!columns.data?.length) return <ErrorNotice error={columns.error} retry={columns.reload} />;
  return (
    <section class="stack section" id="columns">
      <div><h2>{t("title")}</h2><p class="muted">{t("lead")}</p></div>
      {reopened !== undefined && <p class="notice ok" role="status">{t("changed", { n: reopened })}</p>}
      <List headings={columnHeadings()}>
        {columns.data.map((column) => <tr key={column.header}><ColumnCells column={column} set={(to) => setChange({ ...column, to })} /></tr>)}
      </List>
      {change && <ChangeColumn project={project} change={change} apply={apply} close={() => setChange(undefined)} />}
    </section>
  );
}

function ChangeColumn({ project, change, apply, close }: { project: Project; change: Column & { to: Treatment }; apply: (header: string, to: Treatment) => Promise<void>; close: () => void }) {
  const { header, treatment, to } = change;
  const effects = ["exposed", "reopened", "restarted"] as const;
  const effect = useLoad(() => api("POST /projects/{project}/columns/preview", { project: project.id, body: { header, treatment: to } }), []);
  return (
    <Dialog title={t("change", { header })} verb={t("verb")} danger={!!effect.data?.exposed} waiting={!effect.data} submit={() => apply(header, to)} close={close}>
      <p>{treatmentName(treatment)} → <b>{treatmentName(to)}</b></p>
      <Await loaded={effect}>
        {(counts) => (
          <div id="effect" class="stack">
            {effects.every((name) => !counts[name]) && <p class="muted">{t("harmless")}</p>}
            {effects.map((name) => counts[name] > 0 && <p key={name} class="notice warning">{t(name, { n: counts[name] })}</p>)}
          </div>
        )}
      </Await>
      {to === "keep" && <p class="muted">{t("kept")}</p>}
    </Dialog>
  );
}
