import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { AccountPage } from "../account/AccountPage";
import { UsersPage } from "../account/UsersPage";
import { api } from "../api/client";
import type { Project, Role, User } from "../api/types";
import { AuditPage } from "../audit/AuditPage";
import { DictionariesPage } from "../dictionaries/DictionariesPage";
import { DocumentPage } from "../document/DocumentPage";
import { DoubtsPage } from "../doubts/DoubtsPage";
import { ErasurePage } from "../erasure/ErasurePage";
import { ImportPage } from "../importing/ImportPage";
import { JobsPage, StuckJobs } from "../jobs/JobsPage";
import { LearningPage } from "../learning/LearningPage";
import { ModelPage } from "../learning/model/ModelPage";
import { MembersPage } from "../projects/MembersPage";
import { ProjectsPage } from "../projects/ProjectsPage";
import { RecordsPage } from "../records/RecordsPage";
import { GroupsPage } from "../release/groups/GroupsPage";
import { RarityPage } from "../release/rarity/RarityPage";
import { ReleasePage } from "../release/ReleasePage";
import { DashboardPage } from "../review/dashboard/DashboardPage";
import { ReviewPage } from "../review/ReviewPage";
import { SettingsPage } from "../review/SettingsPage";
import { Brand, LanguageButton } from "../shared/Chrome";
import { useAction, useLoad } from "../shared/hooks";
import { messages } from "../shared/i18n";
import { hasRole, pagePath } from "../shared/names";
import { Await, Empty, ErrorNotice } from "../shared/Page";
import { askToLeave, reloadUnasked } from "../shared/router";
import { guards } from "../shared/router";
import { TablesPage } from "../tables/TablesPage";
import { NextStepBar } from "./NextStepBar";

const t = messages({
  en: {
    projects: "Projects", document: "One document", users: "Users", jobs: "Jobs", account: "Account", signOut: "Sign out",
    review: "Review", records: "Records", import: "Import", dictionaries: "Dictionaries", learning: "Learning", tables: "Tables", model: "Model", export: "Release", members: "Members", audit: "Audit log",
    dashboard: "Dashboard", doubts: "Doubtful strings", rarity: "Rare terms", groups: "Groups", settings: "Settings", erase: "Erase", releaseTab: "Release", manageTab: "Manage",
    missing: "There is no such page", missingHint: "The address may be wrong, or your role may not include it.", home: "Go to the projects",
  },
  ja: {
    projects: "プロジェクト", document: "文書を1件匿名化", users: "ユーザー", jobs: "ジョブ", account: "アカウント", signOut: "サインアウト",
    review: "確認", records: "レコード", import: "取り込み", dictionaries: "辞書", learning: "学習", tables: "置換表", model: "モデル", export: "リリース", members: "メンバー", audit: "監査ログ",
    dashboard: "ダッシュボード", doubts: "判断に迷う語", rarity: "希少な語", groups: "グループ", settings: "設定", erase: "消去", releaseTab: "リリース", manageTab: "管理",
    missing: "ページが見つかりません", missingHint: "アドレスが違うか、あなたの権限では開けないページです。", home: "プロジェクト一覧へ",
  },
});

interface Props { user: User; route: string[]; switchLanguage: () => void }

interface Section { name: Parameters<typeof t>[0]; href: string; page: ComponentChildren }

/** A project's pages that share a tab, which opens the first of them. */
const sharedTabs: { name: Section["name"]; pages: string[] }[] = [
  { name: "learning", pages: ["learning", "doubts", "model"] },
  { name: "releaseTab", pages: ["export", "rarity", "groups"] },
  { name: "manageTab", pages: ["settings", "members", "audit", "erase"] },
];

function tabsOf(sections: Section[], inProject: boolean) {
  return sections.flatMap(({ name, href }) => {
    const shared = inProject ? sharedTabs.find((tab) => tab.pages.includes(name)) : undefined;
    const pages = sections.filter((section) => (shared?.pages ?? [name]).includes(section.name));
    return !shared || shared.pages[0] === name ? [{ name: shared?.name ?? name, href, pages }] : [];
  });
}

/** The top bar, and below it the page that the address names. */
export function Workspace(props: Props) {
  const { user, route } = props;
  if (route[0] === "p") return <ProjectArea key={route[1]} {...props} />;
  const sections: Section[] = [{ name: "projects", href: "#/", page: <ProjectsPage user={user} /> }, { name: "document", href: "#/document", page: <DocumentPage /> }];
  if (user.admin) sections.push({ name: "users", href: "#/users", page: <UsersPage me={user} /> }, { name: "jobs", href: "#/jobs", page: <JobsPage /> }, { name: "audit", href: "#/audit", page: <AuditPage /> });
  sections.push({ name: "account", href: "#/account", page: <AccountPage user={user} /> });
  return <Frame {...props} sections={sections} current={route[0] || "projects"} fallback={<Missing />} />;
}

function ProjectArea(props: Props) {
  const [, id, current = "records", detail] = props.route;
  const busy = (project: Project) => current !== "review" && project.counts.detecting > 0 && 1500;
  const loaded = useLoad((options) => api("GET /projects/{project}", { project: Number(id) }, options), [current], busy);
  const project = loaded.data;
  const [changes, setChanges] = useState(0);
  const changed = () => {
    loaded.reload();
    setChanges((n) => n + 1);
  };
  const sections = project ? projectSections(project, detail, changed) : [];
  const fallback = project ? <Missing /> : <div class="page"><Await loaded={loaded}>{() => null}</Await></div>;
  return <Frame {...props} project={project} changes={changes} sections={sections} current={current} fallback={fallback} />;
}

function projectSections(project: Project, detail: string | undefined, changed: () => void): Section[] {
  const section = (name: Section["name"], role: Role, page: ComponentChildren) => (hasRole(project, role) ? [{ name, href: pagePath(project, name), page }] : []);
  return [
    ...section("review", "reviewer", <ReviewPage project={project} recordId={Number(detail) || undefined} />),
    ...section("records", "reviewer", <RecordsPage project={project} filter={detail} />),
    ...section("dashboard", "manager", <DashboardPage project={project} changed={changed} />),
    ...section("import", "manager", <ImportPage project={project} changed={changed} />),
    ...section("dictionaries", "reviewer", <DictionariesPage project={project} which={detail} />),
    ...section("learning", "manager", <LearningPage project={project} changed={changed} />),
    ...section("doubts", "manager", <DoubtsPage project={project} tab={detail} />),
    ...section("tables", "reviewer", <TablesPage project={project} changed={changed} />),
    ...section("model", "manager", <ModelPage project={project} />),
    ...section("rarity", "manager", <RarityPage project={project} tab={detail} />),
    ...section("groups", "manager", <GroupsPage project={project} />),
    ...section("export", "manager", <ReleasePage project={project} part={detail} changed={changed} />),
    ...section("settings", "manager", <SettingsPage project={project} />),
    ...section("members", "admin", <MembersPage project={project} changed={changed} />),
    ...section("audit", "admin", <AuditPage project={project} />),
    ...section("erase", "admin", <ErasurePage project={project} changed={changed} />),
  ];
}

function Frame({ user, switchLanguage, project, changes, sections, current, fallback }: Props & { project?: Project; changes?: number; sections: Section[]; current: string; fallback: ComponentChildren }) {
  const shown = sections.find((section) => section.name === current);
  const tabs = tabsOf(sections, !!project);
  const open = tabs.find((tab) => shown && tab.pages.includes(shown));
  const title = shown ? `${t(shown.name)} · nanashi` : "nanashi";
  useEffect(() => void (document.title = title), [title]);
  const action = useAction();
  const signOut = async () => {
    await api("POST /sign-out", {});
    // A fresh page holds no record in its memory, so nothing may hold the old one back.
    guards.clear();
    history.replaceState(null, "", "#/");
    reloadUnasked();
  };
  return (
    <>
      <header class="top-bar">
        <a href="#/" title={t("projects")}><Brand /></a>
        {project && <span class="project-name" title={project.name}>{project.name}</span>}
        <nav>{tabs.map(({ name, href }) => <a key={name} href={href} aria-current={name === open?.name ? "page" : undefined}>{t(name)}{name === "learning" && !!project?.attention && <span class="nav-count">{project.attention}</span>}</a>)}</nav>
        <LanguageButton onClick={switchLanguage} />
        <a class="button quiet" href="#/account" title={t("account")}><span class="user-name">{user.name}</span></a>
        <button name="sign-out" class="quiet" onClick={() => askToLeave(() => action.run(signOut))}>{t("signOut")}</button>
      </header>
      <main key={current}>
        {project && current !== "review" && <NextStepBar project={project} changes={changes} />}
        {open && open.pages.length > 1 && (
          <nav class="sub-bar">{open.pages.map(({ name, href }) => <a key={name} href={href} aria-current={name === current ? "page" : undefined}>{t(name)}</a>)}</nav>
        )}
        <ErrorNotice error={action.error} />
        {project && hasRole(project, "manager") && current !== "review" && <StuckJobs project={project} />}
        {shown?.page ?? fallback}
      </main>
    </>
  );
}

const Missing = () => (
  <div class="page">
    <Empty title={t("missing")}>
      <p>{t("missingHint")}</p>
      <a class="button" href="#/">{t("home")}</a>
    </Empty>
  </div>
);
