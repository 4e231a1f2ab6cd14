import "./records.css";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Project, State } from "../api/types";
import { usePaged, useSettled } from "../shared/hooks";
import { formatNumber, formatTime, messages } from "../shared/i18n";
import { PagedList } from "../shared/List";
import { hasRole, inReview, pagePath, recordCount, stateName } from "../shared/names";
import { Empty, Page } from "../shared/Page";

const t = messages({
  en: {
    title: "Records", lead: "Open any record to read it, or to review it again.", heldLead: "Held records are never released. Open one to mend and confirm it.",
    disputedLead: "Their reviewers are settling the differences. If one is away, a manager can open a record and decide.",
    escalatedLead: "Their reviewers did not reach one result. A manager opens each and decides.",
    forYou: "{n} {n|record waits|records wait} for your decision.", show: "Show the list",
    review: "Start reviewing", all: "All", search: "Search the text",
    record: "Record", text: "Text", state: "State", reason: "Reason", updated: "Last change", line: "{file}, line {line}",
    flagged: "Flagged", flaggedHint: "Confirmed, but left out of releases until it has had another look.",
    none: "No records yet", noneHint: "Records appear here as soon as they are imported.", import: "Import files",
    noMatch: "Nothing found", noMatchHint: "Try other words, or another state.", noneInState: "No records in this state",
  },
  ja: {
    title: "レコード", lead: "レコードを開いて、内容を読んだり確認をやり直したりできます。", heldLead: "保留中のレコードはリリースされません。開いて修正し、確定してください。",
    disputedLead: "担当者が相違を照合しています。担当者が不在のときは、管理者が開いて判断できます。",
    escalatedLead: "担当者の結果が一致しなかったレコードです。管理者が開いて判断します。",
    forYou: "あなたの判断を待つレコードが{n}件あります。", show: "一覧を表示",
    review: "確認を始める", all: "すべて", search: "本文を検索",
    record: "レコード", text: "本文", state: "状態", reason: "保留の理由", updated: "最終更新", line: "{file}・{line}行目",
    flagged: "要再確認", flaggedHint: "確定済みですが、再確認するまでリリースされません。",
    none: "レコードはまだありません", noneHint: "ファイルを取り込むと、ここに表示されます。", import: "ファイルを取り込む",
    noMatch: "見つかりませんでした", noMatchHint: "別の語句や状態で検索してください。", noneInState: "この状態のレコードはありません",
  },
});

const filters: State[] = ["pending", "confirmed", "held", "disputed", "escalated", "automatic", "detecting"];

// The search is there again after a look at a record. It may be a name, so it is kept out of the address and the history.
const searches = new Map<number, string>();

export function RecordsPage({ project, filter }: { project: Project; filter?: string }) {
  const state = filters.find((each) => each === filter);
  const [typed, setTyped] = useState(searches.get(project.id) ?? "");
  searches.set(project.id, typed);
  const query = useSettled(typed.trim());
  const paged = usePaged(async (after) => {
    const page = await api("POST /projects/{project}/records/search", { project: project.id, body: { query, state, after } });
    return { rows: page.records, next: page.after };
  }, [query, state, project.counts.detecting > 0]);

  const total = recordCount(project);
  const held = state === "held";
  const empty =
    !total ? <Empty title={t("none")}><p>{t("noneHint")}</p>{hasRole(project, "manager") && <a class="button primary" href={pagePath(project, "import")}>{t("import")}</a>}</Empty>
    : query ? <Empty title={t("noMatch")}><p>{t("noMatchHint")}</p></Empty>
    : <Empty title={t("noneInState")} />;
  const tab = (target: State | undefined, count: number) => (
    <a key={target} href={pagePath(project, `records/${target ?? ""}`)} aria-current={target === state ? "page" : undefined}>
      {target ? stateName(target) : t("all")} <small>{formatNumber(count)}</small>
    </a>
  );
  const badge = (row: { state: State; flagged: boolean; holdReason: string }) => (row.flagged
    ? <span class="badge state-held" title={t("flaggedHint")}>{t("flagged")}</span>
    : <span class={`badge state-${row.state}`} title={row.holdReason}>{stateName(row.state)}</span>);
  return (
    <Page title={t("title")} lead={t(held || state === "disputed" || state === "escalated" ? `${state}Lead` : "lead")} actions={inReview(project.counts) > 0 && <a class="button primary" href={pagePath(project, "review")}>{t("review")}</a>}>
      {hasRole(project, "manager") && project.counts.escalated > 0 && state !== "escalated" && (
        <p class="notice">{t("forYou", { n: project.counts.escalated })} <a href={pagePath(project, "records/escalated")}><b>{t("show")}</b></a></p>
      )}
      <div class="row">
        <nav class="tabs">
          {tab(undefined, total)}
          {filters.filter((each, i) => i < 3 || each === state || project.counts[each] > 0).map((each) => tab(each, project.counts[each]))}
        </nav>
        <input type="search" name="query" class="search" autocomplete="off" aria-label={t("search")} placeholder={t("search")} value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />
      </div>
      <PagedList paged={paged} headings={[t("record"), t("text"), t(held ? "reason" : "state"), t("updated")]} empty={empty}>
        {(row) => {
          const href = row.state === "detecting" ? undefined : pagePath(project, `review/${row.id}`);
          return (
            <tr key={row.id}>
              <td class="fit"><a href={href}>#{row.id}</a></td>
              <td class="wide">
                <a class="clip excerpt" href={href} tabIndex={-1}>{row.excerpt}</a>
                <small class="clip muted">{row.line ? t("line", { file: row.file, line: row.line }) : row.file}</small>
              </td>
              {held ? <td class="hold-reason">{row.holdReason}</td> : <td class="fit">{badge(row)}</td>}
              <td class="fit muted"><small class="clip">{formatTime(row.updatedAt)}</small><small class="clip">{row.reviewer}</small></td>
            </tr>
          );
        }}
      </PagedList>
    </Page>
  );
}
