import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { AuditEntry, Project } from "../api/types";
import { PagedList } from "../components/List";
import { Empty, Page } from "../components/Page";
import { useLoad, usePaged, useSettled } from "../hooks";
import { formatTime, messages } from "../i18n";
import { apiPath } from "../names";
import { actionName } from "./auditActions";

const t = messages({
  en: {
    title: "Audit log", lead: "Who saw, changed and exported which record. Entries hold no record text, and cannot be changed.",
    filter: "Record number", when: "When", user: "User", action: "Action", project: "Project", record: "Record", detail: "Detail",
    nobody: "(no account)", none: "No entries",
  },
  ja: {
    title: "監査ログ", lead: "誰がどのレコードを閲覧・変更・書き出ししたかの記録です。本文は含まず、変更もできません。",
    filter: "レコード番号", when: "日時", user: "ユーザー", action: "操作", project: "プロジェクト", record: "レコード", detail: "詳細",
    nobody: "（アカウントなし）", none: "記録はありません",
  },
});

/** The log of one project, or without one, of the whole workspace. */
export function AuditPage({ project }: { project?: Project }) {
  const [typed, setTyped] = useState("");
  const record = useSettled(Number(typed.normalize("NFKC").replace(/\D/g, "")));
  const paged = usePaged(async (before) => {
    const rows = await api<AuditEntry[]>("GET", `${project ? apiPath(project, "audit") : "/audit"}?before=${before}&record=${record}`);
    return { rows, next: rows.at(-1)?.id ?? 0 };
  }, [record]);
  const projects = useLoad(async () => (project ? [] : api<Project[]>("GET", "/projects")), []);
  const filter = <input type="search" name="record" inputMode="numeric" autocomplete="off" aria-label={t("filter")} placeholder={t("filter")} value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />;
  return (
    <Page title={t("title")} lead={t("lead")} actions={filter}>
      <PagedList paged={paged} headings={[t("when"), t("user"), t("action"), ...(project ? [] : [t("project")]), t("record"), t("detail")]} empty={<Empty title={t("none")} />}>
        {(entry) => (
          <tr key={entry.id}>
            <td class="fit muted">{formatTime(entry.at, "medium")}</td>
            <td class="fit">{entry.user || t("nobody")}</td>
            <td class="fit" title={entry.action}>{actionName(entry.action)}</td>
            {!project && <td class="fit">{projects.data?.find((each) => each.id === entry.projectId)?.name}</td>}
            <td class="fit">{entry.recordId > 0 && <a href={`#/p/${entry.projectId}/review/${entry.recordId}`}>#{entry.recordId}</a>}</td>
            <td class="wide muted"><span class="clip" title={entry.detail}>{entry.detail}</span></td>
          </tr>
        )}
      </PagedList>
    </Page>
  );
}
