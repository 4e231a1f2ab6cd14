import { useState } from "preact/hooks";
import { api, download } from "../api/client";
import type { ExportSummary, Project } from "../api/types";
import { FileButton } from "../components/Form";
import { Gaps } from "../components/Gaps";
import { Await, ErrorNotice, Page } from "../components/Page";
import { useAction, useLoad } from "../hooks";
import { formatNumber, messages } from "../i18n";
import { apiPath, pagePath } from "../names";

const t = messages({
  en: {
    title: "Export", lead: "Records leave in the format they came in, with their identifiers replaced.",
    included: "In the export", leftOut: "Left out", unfinished: "Files not yet imported to their end",
    confirmed: "Confirmed by a reviewer", automatic: "No free text, so no review needed", unreviewed: "Checked by the machine alone",
    pending: "Not fully reviewed yet", disputed: "Reviewers are settling differences", escalated: "Waiting for a manager's decision",
    held: "Held, and never exported", flagged: "Flagged for another look", detecting: "Still being examined",
    machine: "Also export the records that nobody has reviewed",
    machineWarning: "The machine misses some identifiers. Unreviewed records may still hold names, and the output does not mark which records they are.",
    table: "Replacement table:", download: "Download {n} {n|record|records}", preparing: "Preparing the download…", zip: "{n} files in a zip", saved: "The export was handed to your browser's downloads.",
    nothing: "Nothing can be exported yet: no record is confirmed.",
    labels: "Labels in doccano format", sensitive: "Holds identifiers",
    labelsLead: "The original text with its reviewed spans, as JSON Lines, for use with other annotation tools. It is not anonymized: never hand it to a recipient.",
    labelsOut: "Download the labels", labelsIn: "Import labels", applied: "Labels were applied to {applied} {applied|record|records}; {added} added as new; {skipped} skipped.",
  },
  ja: {
    title: "書き出し", lead: "識別子を置き換えたレコードを、取り込んだときと同じ形式で書き出します。",
    included: "書き出すレコード", leftOut: "書き出さないレコード", unfinished: "取り込みが途中のファイル",
    confirmed: "確認担当者が確定", automatic: "自由記述がなく確認不要", unreviewed: "自動検出のみ（未確認）",
    pending: "確認が終わっていない", disputed: "担当者が相違を照合中", escalated: "管理者の判断待ち",
    held: "保留中（常に除外）", flagged: "再確認が必要", detecting: "検出処理中",
    machine: "誰も確認していないレコードも書き出す",
    machineWarning: "自動検出には見落としがあります。未確認のレコードには氏名などが残っているおそれがあり、出力では確定済みのレコードと区別できません。",
    table: "置換表：", download: "{n}件をダウンロード", preparing: "ダウンロードを準備中…", zip: "{n}個のファイルを zip にまとめます", saved: "書き出しました。ブラウザーのダウンロードを確認してください。",
    nothing: "確定したレコードがないため、まだ書き出せません。",
    labels: "doccano 形式のラベル", sensitive: "識別子を含む",
    labelsLead: "原文と確認済みのラベルを、ほかのアノテーションツール用に JSON Lines で受け渡します。匿名化されていないため、提供先には渡さないでください。",
    labelsOut: "ラベルをダウンロード", labelsIn: "ラベルを取り込む", applied: "{applied}件にラベルを適用しました（新規 {added}件、対象外 {skipped}件）。",
  },
});

export function ExportPage({ project, changed }: { project: Project; changed: () => void }) {
  const [unreviewed, setUnreviewed] = useState(false);
  const [saved, setSaved] = useState(false);
  const query = `?unreviewed=${unreviewed}`;
  const summary = useLoad((options) => api<ExportSummary>("GET", apiPath(project, `export/summary${query}`), undefined, options), [query], (data) => data.leftOut.detecting > 0 && 1500);
  const action = useAction();
  const save = async () => {
    setSaved(false);
    await download(apiPath(project, `export${query}`));
    setSaved(true);
  };
  const line = (name: Parameters<typeof t>[0], count: number, state?: string) => (
    <a class={count ? "tally" : "tally zero"} data-tally={name} href={pagePath(project, state ? `records/${state}` : "learning")}><span>{t(name)}</span><b>{formatNumber(count)}</b></a>
  );
  return (
    <Page title={t("title")} lead={t("lead")}>
      <Await loaded={summary}>
        {({ confirmed, automatic, unreviewed: machineOnly, files, unfinishedFiles, filesWithGaps, leftOut }) => {
          const total = confirmed + automatic + machineOnly;
          return (
            <section class="card stack">
              <div class="halves">
                <div>
                  <h2>{t("included")}</h2>
                  {line("confirmed", confirmed, "confirmed")}
                  {line("automatic", automatic, "automatic")}
                  {line("unreviewed", machineOnly, "pending")}
                </div>
                <div>
                  <h2>{t("leftOut")}</h2>
                  {line("pending", leftOut.pending, "pending")}
                  {leftOut.disputed > 0 && line("disputed", leftOut.disputed, "disputed")}
                  {leftOut.escalated > 0 && line("escalated", leftOut.escalated, "escalated")}
                  {line("held", leftOut.held, "held")}
                  {line("flagged", leftOut.flagged)}
                  {line("detecting", leftOut.detecting, "detecting")}
                  {unfinishedFiles > 0 && line("unfinished", unfinishedFiles, "detecting")}
                </div>
              </div>
              {filesWithGaps && <div class="gaps">{filesWithGaps.map((file) => <Gaps file={file} />)}</div>}
              <label class="check"><input type="checkbox" name="unreviewed" checked={unreviewed} onChange={(event) => setUnreviewed(event.currentTarget.checked)} />{t("machine")}</label>
              {unreviewed && <p class="notice warning" role="alert">{t("machineWarning")}</p>}
              {!total && <p class="notice">{t("nothing")}</p>}
              <ErrorNotice error={action.error} />
              {saved && <p class="notice ok" role="status">{t("saved")}</p>}
              <div class="row">
                <button name="download" class="primary" disabled={!total || summary.loading || action.busy} onClick={() => action.run(save)}>{action.busy ? t("preparing") : t("download", { n: total })}</button>
                <span class="muted grow">{files > 1 && t("zip", { n: files })}</span>
                <span class="muted">{t("table")} <a href={pagePath(project, "tables")}>{project.table}</a></span>
              </div>
            </section>
          );
        }}
      </Await>
      <Labels project={project} changed={changed} />
    </Page>
  );
}

function Labels({ project, changed }: { project: Project; changed: () => void }) {
  const action = useAction();
  const [outcome, setOutcome] = useState<{ applied: number; added: number; skipped: number }>();
  const apply = async (file?: File) => {
    setOutcome(undefined);
    setOutcome(await api<typeof outcome>("POST", apiPath(project, "labels"), file));
    changed();
  };
  return (
    <section class="card stack" id="labels">
      <div class="row"><h2>{t("labels")}</h2><span class="badge state-failed">{t("sensitive")}</span></div>
      <p class="muted">{t("labelsLead")}</p>
      <ErrorNotice error={action.error} />
      {outcome && <p class="notice ok" role="status">{t("applied", outcome)}</p>}
      <div class="row">
        <button name="labels" disabled={action.busy || !project.counts.confirmed} onClick={() => action.run(() => download(apiPath(project, "labels")))}>{t("labelsOut")}</button>
        <FileButton disabled={action.busy} take={([file]) => action.run(() => apply(file))}>{t("labelsIn")}</FileButton>
      </div>
    </section>
  );
}
