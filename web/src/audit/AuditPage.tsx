import { useRef, useState } from "preact/hooks";
import { api, download } from "../api/client";
import type { Project } from "../api/types";
import { Field } from "../shared/Form";
import { useAction, useLoad, usePaged } from "../shared/hooks";
import { formatTime, timeZone } from "../shared/i18n";
import { PagedList } from "../shared/List";
import { Empty, ErrorNotice, Page } from "../shared/Page";
import { actionCodes, actionName } from "./actions";
import { detailText } from "./details";
import { t } from "./messages";
import { Checkpoint, Verify } from "./Verify";

/** The query that the form's fields stand for. The server judges what was typed. */
function queryOf(form: HTMLFormElement): Record<string, string> {
  const query: Record<string, string> = { zone: timeZone() };
  new FormData(form).forEach((typed, name) => {
    if (typeof typed !== "string") return;
    const value = name === "record" ? typed.normalize("NFKC").replace(/[#,\s]/g, "") : typed;
    if (value) query[name] = value;
  });
  return query;
}

/** Both formats end with the export's checkpoint. */
const checkpointOf = async (file: Blob) => /(\d+-\d+-[0-9a-f]{32})\W*$/.exec(await file.slice(-100).text())?.[1] ?? "";

/** The log of one project, or without one, of the whole workspace. */
export function AuditPage({ project }: { project?: Project }) {
  const log = project ? "/projects/{project}/audit" : "/audit";
  const form = useRef<HTMLFormElement>(null);
  const [search, setSearch] = useState({});
  const [verifying, setVerifying] = useState(false);
  const [checkpoint, setCheckpoint] = useState("");
  const exporting = useAction();
  const paged = usePaged(async (before) => {
    const { entries, next } = await api(`GET ${log}/search`, { project: project?.id, before, ...search });
    return { rows: entries, next };
  }, [search]);
  const projects = useLoad(async () => (project ? [project] : api("GET /projects", {})), []).data;
  const projectName = (id: number) => (id && projects ? (projects.find((each) => each.id === id)?.name ?? t("erased", { n: id })) : "");
  const apply = () => {
    const query = form.current ? queryOf(form.current) : {};
    setSearch(query);
    return query;
  };
  const save = (format: "csv" | "jsonl") => (
    <button name={format} disabled={exporting.busy} onClick={() => exporting.run(async () => {
      setCheckpoint("");
      await download(`GET ${log}/export`, { project: project?.id, format, ...apply() }, async (file) => setCheckpoint(await checkpointOf(file)));
    })}>{t(format)}</button>
  );
  const actions = <>{save("csv")}{save("jsonl")}<button name="verify" aria-expanded={verifying} onClick={() => setVerifying(!verifying)}>{t("verify")}</button></>;
  return (
    <Page title={t("title")} lead={t("lead")} actions={actions}>
      {verifying && <Verify project={project?.id} projectName={projectName} />}
      <form ref={form} class="row audit-filter" role="search" onSubmit={(event) => { event.preventDefault(); apply(); }}>
        <Field label={t("user")}><input name="user" autocomplete="off" /></Field>
        <Field label={t("action")}>
          <select name="action" onChange={apply}>
            <option value="">{t("all")}</option>
            {actionCodes().map((code) => <option key={code} value={code}>{actionName(code)}</option>)}
          </select>
        </Field>
        {!project && (
          <Field label={t("project")}>
            <select name="project" onChange={apply}>
              <option value="">{t("all")}</option>
              {projects?.map((each) => <option key={each.id} value={each.id}>{each.name}</option>)}
            </select>
          </Field>
        )}
        <Field label={t("recordNumber")}><input name="record" inputMode="numeric" autocomplete="off" /></Field>
        <Field label={t("from")}><input name="from" autocomplete="off" placeholder="2026/4/1" /></Field>
        <Field label={t("to")}><input name="to" autocomplete="off" placeholder="2026/4/30 17:00" /></Field>
        <button type="submit">{t("search")}</button>
      </form>
      {!paged.error && <ErrorNotice error={exporting.error} />}
      {checkpoint && <Checkpoint said={t("exported")} value={checkpoint} />}
      <PagedList paged={paged} headings={[t("when"), t("user"), t("action"), ...(project ? [] : [t("project")]), t("record"), t("detail")]} empty={<Empty title={t("none")} />}>
        {(entry) => (
          <tr key={entry.id}>
            <td class="fit muted" title={`#${entry.seq}`}>{formatTime(entry.at, "medium")}</td>
            <td class="fit">{entry.user || t("nobody")}</td>
            <td class="fit" title={entry.action}>{actionName(entry.action)}</td>
            {!project && <td class="fit">{projectName(entry.projectId)}</td>}
            <td class="fit">{entry.recordId > 0 && <a href={`#/p/${entry.projectId}/review/${entry.recordId}`}>#{entry.recordId}</a>}</td>
            <td class="wide muted"><span class="clip" title={detailText(entry)}>{detailText(entry)}</span></td>
          </tr>
        )}
      </PagedList>
    </Page>
  );
}
