import "./problems";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Member, Project, Role } from "../api/types";
import { Select } from "../shared/Form";
import { useAction, useLoad } from "../shared/hooks";
import { messages } from "../shared/i18n";
import { List } from "../shared/List";
import { pagePath, roleName, roles } from "../shared/names";
import { Await, Empty, ErrorNotice, Page } from "../shared/Page";
import { useAsk } from "../shared/useAsk";

const t = messages({
  en: {
    title: "Members", lead: "Only members and the workspace's administrators can open this project.",
    name: "User name", role: "Role", may: "May", add: "Add", remove: "Remove", roleOf: "Role of {name}",
    byGroup: "Identity provider: {role}", keepsText: "They keep the role that their groups at the identity provider give: {role}.",
    reviewer: "Read and review records", manager: "Also import, release, and edit dictionaries and tables", admin: "Also choose members and read the audit log",
    none: "No members yet", noneHint: "Choose people from the list above. An administrator of the workspace creates their accounts under Users.",
    removeTitle: "Remove {name} from this project?", removeText: "They can no longer open it. What they confirmed stays confirmed.",
    choose: "Choose a user", nobody: "Every active user is a member", disabled: "Disabled", cannot: "Nothing: the account is disabled", change: "Change the role", roleTitle: "Change {name} from {from} to {to}?",
    tooFew: "Records need {needed} reviews, which takes as many members who can sign in. There {n|is|are} {n}.", tooFewLeft: "Too few members would be left to give a record its {needed} reviews.", settings: "Review settings",
  },
  ja: {
    title: "メンバー", lead: "このプロジェクトを開けるのは、メンバーとワークスペースの管理者だけです。",
    name: "ユーザー名", role: "権限", may: "できること", add: "追加", remove: "外す", roleOf: "{name} の権限",
    byGroup: "ID プロバイダー: {role}", keepsText: "ID プロバイダーのグループによる権限（{role}）は残ります。",
    reviewer: "レコードの閲覧と確認", manager: "確認に加えて、取り込み・リリース・辞書と置換表の編集", admin: "データの管理に加えて、メンバーの管理と監査ログの閲覧",
    none: "メンバーはまだいません", noneHint: "上の一覧から選んで追加します。アカウントは、ワークスペースの管理者が「ユーザー」で作成します。",
    removeTitle: "{name} をこのプロジェクトから外しますか？", removeText: "このプロジェクトを開けなくなります。確定済みの作業はそのまま残ります。",
    choose: "ユーザーを選択", nobody: "追加できるユーザーはいません", disabled: "無効", cannot: "アカウントが無効のため、何もできません", change: "権限を変更", roleTitle: "{name} を{from}から{to}に変更しますか？",
    tooFew: "1件を{needed}人で確認する設定ですが、サインインできるメンバーは{n}人です。", tooFewLeft: "1件を{needed}人で確認するには、メンバーが足りなくなります。", settings: "確認の設定",
  },
});

export function MembersPage({ project, changed }: { project: Project; changed: () => void }) {
  const members = useLoad(() => api("GET /projects/{project}/members", { project: project.id }), []);
  const others = useLoad(() => api("GET /projects/{project}/non-members", { project: project.id }), []);
  const settings = useLoad(() => api("GET /projects/{project}/settings", { project: project.id }), []).data;
  const [name, setName] = useState("");
  const [role, setRole] = useState<Role>("reviewer");
  const action = useAction();
  const [ask, question] = useAsk();
  const needed = Math.max(settings?.reviewers ?? 1, settings?.secondShare ? 2 : 1);
  const active = members.data?.filter((member) => !member.disabled).length ?? needed;
  const refresh = () => {
    members.reload();
    others.reload();
    changed(); // One's own role may be the one that changed.
  };
  const add = () => api("POST /projects/{project}/members", { project: project.id, body: { name, role } }).then(() => setName("")).finally(refresh);
  const change = (member: Member, to: Role) => ask({
    title: t("roleTitle", { name: member.name, from: roleName(member.role), to: roleName(to) }), text: `${t("may")}: ${t(to)}`, verb: t("change"),
    work: () => api("PUT /projects/{project}/members", { project: project.id, body: { name: member.name, role: to } }).then(refresh),
  });
  const remove = (member: Member) => ask({
    title: t("removeTitle", { name: member.name }), verb: t("remove"),
    text: member.groupRole ? t("keepsText", { role: roleName(member.groupRole) }) : `${t("removeText")} ${needed > 1 && active <= needed && !member.disabled ? t("tooFewLeft", { needed }) : ""}`,
    work: () => api("DELETE /projects/{project}/members/{user}", { project: project.id, user: member.userId }).then(refresh),
  });
  return (
    <Page title={t("title")} lead={t("lead")}>
      <form class="row" onSubmit={action.submit(add)}>
        <Select name="name" label={t("name")} value={name} options={["", ...(others.data ?? [])]} text={(option) => option || t(others.data?.length === 0 ? "nobody" : "choose")} set={setName} />
        <Select name="role" label={t("role")} value={role} options={roles} text={roleName} set={setRole} />
        <button type="submit" class="primary" disabled={!others.data?.includes(name)}>{t("add")}</button>
        <span class="muted">{t(role)}</span>
      </form>
      <ErrorNotice error={others.error} retry={others.reload} />
      <ErrorNotice error={action.error} />
      {needed > 1 && active < needed && <p class="notice warning" id="too-few">{t("tooFew", { needed, n: active })} <a href={pagePath(project, "settings")}><u>{t("settings")}</u></a></p>}
      <Await loaded={members}>
        {(list) => !list.length ? <Empty title={t("none")}><p>{t("noneHint")}</p></Empty> : (
          <List headings={[t("name"), t("role"), t("may"), ""]}>
            {list.map((member) => (
              <tr key={member.userId} data-user={member.name}>
                <td>
                  {member.disabled ? <><s class="muted">{member.name}</s> <span class="badge state-failed">{t("disabled")}</span></> : member.name}{" "}
                  {member.groupRole && <span class="badge">{t("byGroup", { role: roleName(member.groupRole) })}</span>}
                </td>
                <td class="fit"><Select name="member-role" label={t("roleOf", { name: member.name })} value={member.role} options={roles.slice(roles.indexOf(member.groupRole ?? "reviewer"))} text={roleName} set={(to) => change(member, to)} acts /></td>
                <td class="muted">{t(member.disabled ? "cannot" : member.role)}</td>
                <td class="fit">{member.grantedRole && <button name="remove" class="quiet small danger" onClick={() => remove(member)}>{t("remove")}</button>}</td>
              </tr>
            ))}
          </List>
        )}
      </Await>
      {question}
    </Page>
  );
}
