import "./projects.css";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Project, User } from "../api/types";
import { NextStepBar } from "../app/NextStepBar";
import { Dialog, TextField } from "../shared/Form";
import { useLoad } from "../shared/hooks";
import { messages } from "../shared/i18n";
import { hasRole, inReview, pagePath, recordCount, roleName } from "../shared/names";
import { Await, Empty, Page } from "../shared/Page";
import { Progress } from "../shared/Progress";
import { navigate } from "../shared/router";

const t = messages({
  en: {
    title: "Projects", lead: "Each project has its own records, dictionaries, tables and members.",
    create: "New project", name: "Name", nameHint: "Such as a study or a recipient. Leave patients' names out of it.", submit: "Create",
    none: "No projects yet", noneAdmin: "Create one, then import the records to anonymize.", noneMember: "Ask an administrator to add you to a project.",
    done: "{done} of {total} {total|record|records} ready", noRecords: "No records yet.",
    review: "Review", records: "Records", import: "Import", export: "Release",
  },
  ja: {
    title: "プロジェクト", lead: "レコード・辞書・置換表・メンバーは、プロジェクトごとに管理します。",
    create: "新しいプロジェクト", name: "名前", nameHint: "研究名や提供先など。患者の氏名は含めないでください。", submit: "作成",
    none: "プロジェクトはまだありません", noneAdmin: "プロジェクトを作成し、匿名化するレコードを取り込んでください。", noneMember: "管理者にプロジェクトへの追加を依頼してください。",
    done: "{total}件中 {done}件が完了", noRecords: "レコードはまだありません。",
    review: "確認する", records: "レコード", import: "取り込む", export: "リリースする",
  },
});

export function ProjectsPage({ user }: { user: User }) {
  const projects = useLoad((options) => api("GET /projects", {}, options), [], (list) => list.some((project) => project.counts.detecting > 0) && 2000);
  const [creating, setCreating] = useState(false);
  const create = user.admin && <button name="new-project" class="primary" onClick={() => setCreating(true)}>{t("create")}</button>;
  return (
    <Page title={t("title")} lead={t("lead")} actions={!!projects.data?.length && create}>
      <Await loaded={projects}>
        {(list) => list.length
          ? <div class="projects">{list.map((project) => <ProjectCard key={project.id} project={project} />)}</div>
          : <Empty title={t("none")}><p>{t(user.admin ? "noneAdmin" : "noneMember")}</p>{create}</Empty>}
      </Await>
      {creating && <NewProject close={() => setCreating(false)} />}
    </Page>
  );
}

function ProjectCard({ project }: { project: Project }) {
  const total = recordCount(project);
  const done = project.counts.confirmed + project.counts.automatic;
  const waiting = inReview(project.counts) + project.counts.detecting > 0;
  const manages = hasRole(project, "manager");
  const link = (page: "review" | "records" | "import" | "export", primary: boolean) => <a class={primary ? "button primary" : "button"} href={pagePath(project, page)}>{t(page)}</a>;
  return (
    <section class="card project">
      <div class="row">
        <h2 class="grow"><a href={pagePath(project, "records")}>{project.name}</a></h2>
        <span class="badge">{roleName(project.role)}</span>
      </div>
      <p class="muted">{total ? t("done", { done, total }) : t("noRecords")}</p>
      <Progress project={project} />
      <NextStepBar project={project} />
      <div class="row">
        {waiting && link("review", true)}
        {total > 0 && link("records", false)}
        {manages && link("import", total === 0)}
        {manages && done > 0 && link("export", !waiting)}
      </div>
    </section>
  );
}

function NewProject({ close }: { close: () => void }) {
  const [name, setName] = useState("");
  const create = async () => navigate(`/p/${(await api("POST /projects", { body: { name } })).id}/import`);
  return (
    <Dialog title={t("create")} verb={t("submit")} submit={create} close={close}>
      <TextField label={t("name")} hint={t("nameHint")} name="name" value={name} set={setName} />
    </Dialog>
  );
}
