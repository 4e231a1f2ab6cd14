import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { User } from "../api/types";
import { Dialog, NewPassword, TextField } from "../shared/Form";
import { useAction, useLoad } from "../shared/hooks";
import { messages } from "../shared/i18n";
import { List } from "../shared/List";
import { Await, ErrorNotice, Page } from "../shared/Page";
import { useAsk } from "../shared/useAsk";

const t = messages({
  en: {
    title: "Users", lead: "A user sees a project after being added to its members. Administrators see every project.",
    create: "New user", createVerb: "Create", name: "User name", password: "Password", state: "State", you: "you", provider: "Identity provider", byGroups: "Their groups at the identity provider decide this.",
    admin: "Administrator", adminHint: "Administrator of the whole workspace", active: "Active", disabled: "Disabled", disable: "Disable", enable: "Enable",
    reset: "Set password", resetTitle: "Set a new password for {name}", newPassword: "New password",
    promote: "Make administrator", promoteTitle: "Make {name} an administrator?", promoteText: "They will be able to read every project's records, erase them, and manage all users.",
    demote: "Take away", demoteTitle: "Take the administrator's rights from {name}?", demoteText: "They will see only the projects of which they are a member.",
    disableTitle: "Disable {name}?", disableText: "They are signed out at once, and their API tokens end for good. You can enable the account again.",
  },
  ja: {
    title: "ユーザー", lead: "ユーザーは、メンバーに追加されたプロジェクトだけを開けます。管理者はすべてのプロジェクトを開けます。",
    create: "新しいユーザー", createVerb: "作成", name: "ユーザー名", password: "パスワード", state: "状態", you: "自分", provider: "ID プロバイダー", byGroups: "ID プロバイダーのグループで決まります。",
    admin: "管理者", adminHint: "ワークスペース全体の管理者にする", active: "有効", disabled: "無効", disable: "無効にする", enable: "有効にする",
    reset: "パスワードを再設定", resetTitle: "{name} のパスワードを再設定", newPassword: "新しいパスワード",
    promote: "管理者にする", promoteTitle: "{name} を管理者にしますか？", promoteText: "すべてのプロジェクトのレコードの閲覧と消去、すべてのユーザーの管理ができるようになります。",
    demote: "管理者から外す", demoteTitle: "{name} を管理者から外しますか？", demoteText: "メンバーになっているプロジェクトだけを開けるようになります。",
    disableTitle: "{name} を無効にしますか？", disableText: "すぐにサインアウトされ、API トークンは失効します。アカウントは後で有効に戻せます。",
  },
});

export function UsersPage({ me }: { me: User }) {
  const users = useLoad(() => api("GET /users", {}), []);
  const passwords = useLoad(() => api("GET /sign-in", {}), []).data?.passwords;
  const [creating, setCreating] = useState(false);
  const [resetting, setResetting] = useState<User>();
  const action = useAction();
  const patch = (user: User, change: Partial<Pick<User, "admin" | "disabled">>) => api("PATCH /users/{user}", { user: user.id, body: change }).then(users.reload);
  const [ask, question] = useAsk();
  const askTo = (verb: "promote" | "demote" | "disable", user: User) => ask({
    title: t(`${verb}Title`, { name: user.name }), text: t(`${verb}Text`), verb: t(verb), work: () => patch(user, verb === "disable" ? { disabled: true } : { admin: verb === "promote" }),
  });
  return (
    <Page title={t("title")} lead={t("lead")} actions={passwords && <button name="new-user" class="primary" onClick={() => setCreating(true)}>{t("create")}</button>}>
      <ErrorNotice error={action.error} />
      <Await loaded={users}>
        {(list) => (
          <List headings={[t("name"), t("admin"), t("state"), ""]}>
            {list.map((user) => (
              <tr key={user.id} data-user={user.name}>
                <td class="wide">{user.disabled ? <s class="muted">{user.name}</s> : user.name} {user.id === me.id && <span class="badge">{t("you")}</span>} {user.fromProvider && <span class="badge">{t("provider")}</span>}</td>
                <td class="fit"><input type="checkbox" aria-label={t("admin")} checked={user.admin} disabled={user.id === me.id || user.fromProvider} title={user.fromProvider ? t("byGroups") : undefined} onClick={(event) => (event.preventDefault(), askTo(user.admin ? "demote" : "promote", user))} /></td>
                <td class="fit"><span class={user.disabled ? "badge state-failed" : "badge state-confirmed"}>{t(user.disabled ? "disabled" : "active")}</span></td>
                <td class="fit">
                  {user.id !== me.id && (
                    <>
                      {passwords && !user.fromProvider && <button class="quiet small" onClick={() => setResetting(user)}>{t("reset")}</button>}
                      <button name="disable" class={user.disabled ? "quiet small" : "quiet small danger"} onClick={() => (user.disabled ? action.run(() => patch(user, { disabled: false })) : askTo("disable", user))}>{t(user.disabled ? "enable" : "disable")}</button>
                    </>
                  )}
                </td>
              </tr>
            ))}
          </List>
        )}
      </Await>
      {question}
      {creating && <NewUser done={users.reload} close={() => setCreating(false)} />}
      {resetting && <ResetPassword user={resetting} close={() => setResetting(undefined)} />}
    </Page>
  );
}

function NewUser({ done, close }: { done: () => void; close: () => void }) {
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const [admin, setAdmin] = useState(false);
  return (
    <Dialog title={t("create")} verb={t("createVerb")} submit={() => api("POST /users", { body: { name, password, admin } }).then(done)} close={close}>
      <TextField label={t("name")} name="name" value={name} set={setName} />
      <NewPassword label={t("password")} value={password} set={setPassword} />
      <label class="check"><input type="checkbox" checked={admin} onChange={() => setAdmin(!admin)} />{t("adminHint")}</label>
      {admin && <p class="notice warning">{t("promoteText")}</p>}
    </Dialog>
  );
}

function ResetPassword({ user, close }: { user: User; close: () => void }) {
  const [password, setPassword] = useState("");
  return (
    <Dialog title={t("resetTitle", { name: user.name })} verb={t("reset")} submit={() => api("PATCH /users/{user}", { user: user.id, body: { password } })} close={close}>
      <NewPassword label={t("newPassword")} value={password} set={setPassword} />
    </Dialog>
  );
}
