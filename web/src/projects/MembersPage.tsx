import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Member, Project, Role } from "../api/types";
import { Dialog, Select } from "../shared/Form";
import { useAction, useLoad } from "../shared/hooks";
import { messages } from "../shared/i18n";
import { List } from "../shared/List";
import { roleName, roles } from "../shared/names";
import { Await, Empty, ErrorNotice, Page } from "../shared/Page";

const t = messages({
  en: {
    title: "Members", lead: "Only members and the workspace's administrators can open this project.",
    name: "User name", role: "Role", may: "May", add: "Add", remove: "Remove", roleOf: "Role of {name}",
    byGroup: "Identity provider: {role}", keepsText: "They keep the role that their groups at the identity provider give: {role}.",
    reviewer: "Read and review records", manager: "Also import, release, and edit dictionaries and tables", admin: "Also choose members and read the audit log",
    none: "No members yet", noneHint: "Add people by user name. An administrator of the workspace creates their accounts under Users.",
    removeTitle: "Remove {name} from this project?", removeText: "They can no longer open it. What they confirmed stays confirmed.",
  },
  ja: {
    title: "メンバー", lead: "このプロジェクトを開けるのは、メンバーとワークスペースの管理者だけです。",
    name: "ユーザー名", role: "権限", may: "できること", add: "追加", remove: "外す", roleOf: "{name} の権限",
    byGroup: "ID プロバイダー: {role}", keepsText: "ID プロバイダーのグループによる権限（{role}）は残ります。",
    reviewer: "レコードの閲覧と確認", manager: "確認に加えて、取り込み・リリース・辞書と置換表の編集", admin: "データの管理に加えて、メンバーの管理と監査ログの閲覧",
    none: "メンバーはまだいません", noneHint: "ユーザー名で追加します。アカウントは、ワークスペースの管理者が「ユーザー」で作成します。",
    removeTitle: "{name} をこのプロジェクトから外しますか？", removeText: "このプロジェクトを開けなくなります。確定済みの作業はそのまま残ります。",
  },
});

export function MembersPage({ project, changed }: { project: Project; changed: () => void }) {
  const members = useLoad(() => api("GET /projects/{project}/members", { project: project.id }), []);
  const [name, setName] = useState("");
  const [role, setRole] = useState<Role>("reviewer");
  const [removing, setRemoving] = useState<Member>();
  const action = useAction();
  const refresh = () => {
    members.reload();
    changed(); // One's own role may be the one that changed.
  };
  const put = (member: Pick<Member, "name" | "role">) => api("PUT /projects/{project}/members", { project: project.id, body: member }).then(refresh);
  return (
    <Page title={t("title")} lead={t("lead")}>
      <form class="row" onSubmit={action.submit(() => put({ name, role }).then(() => setName("")))}>
        <input name="name" required autocomplete="off" aria-label={t("name")} placeholder={t("name")} value={name} onInput={(event) => setName(event.currentTarget.value)} />
        <Select name="role" label={t("role")} value={role} options={roles} text={roleName} set={setRole} />
        <button type="submit" class="primary">{t("add")}</button>
        <span class="muted">{t(role)}</span>
      </form>
      <ErrorNotice error={action.error} />
      <Await loaded={members}>
        {(list) => !list.length ? <Empty title={t("none")}><p>{t("noneHint")}</p></Empty> : (
          <List headings={[t("name"), t("role"), t("may"), ""]}>
            {list.map((member) => (
              <tr key={member.userId}>
                <td>{member.name} {member.groupRole && <span class="badge">{t("byGroup", { role: roleName(member.groupRole) })}</span>}</td>
                <td class="fit"><Select name="member-role" label={t("roleOf", { name: member.name })} value={member.role} options={roles.slice(roles.indexOf(member.groupRole ?? "reviewer"))} text={roleName} set={(next) => action.run(() => put({ name: member.name, role: next }))} /></td>
                <td class="muted">{t(member.role)}</td>
                <td class="fit">{member.grantedRole && <button name="remove" class="quiet small danger" onClick={() => setRemoving(member)}>{t("remove")}</button>}</td>
              </tr>
            ))}
          </List>
        )}
      </Await>
      {removing && (
        <Dialog title={t("removeTitle", { name: removing.name })} verb={t("remove")} danger submit={() => api("DELETE /projects/{project}/members/{user}", { project: project.id, user: removing.userId }).then(refresh)} close={() => setRemoving(undefined)}>
          <p>{removing.groupRole ? t("keepsText", { role: roleName(removing.groupRole) }) : t("removeText")}</p>
        </Dialog>
      )}
    </Page>
  );
}
