import "./account.css";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Token, User } from "../api/types";
import { Dialog, NewPassword, Select, TextField } from "../shared/Form";
import { useAction, useLoad } from "../shared/hooks";
import { formatTime, messages } from "../shared/i18n";
import { List } from "../shared/List";
import { Await, ErrorNotice, Page } from "../shared/Page";
import { Unsaved } from "../shared/Unsaved";

const t = messages({
  en: {
    title: "Account", lead: "Signed in as {name}.",
    password: "Password", current: "Current password", next: "New password", change: "Change the password", changed: "Your password was changed.",
    fromProvider: "You sign in through your organization, and have no password here. Your API tokens lapse if you do not sign in for 30 days.",
    tokens: "API tokens", tokensLead: "A token lets a script do all that you may do. Send it in the header", document: "OpenAPI document",
    name: "What it is for", create: "Create a token", created: "Created", used: "Last used", never: "Never", expires: "Expires", lasts: "Lasts", days: "{n} days",
    once: "Copy this token now. It is not shown again.", revoke: "Revoke", revokeTitle: "Revoke “{name}”?", revokeText: "Scripts that use this token stop working.",
  },
  ja: {
    title: "アカウント", lead: "{name} としてサインインしています。",
    password: "パスワード", current: "現在のパスワード", next: "新しいパスワード", change: "パスワードを変更", changed: "パスワードを変更しました。",
    fromProvider: "組織のアカウントでサインインするため、ここにはパスワードがありません。30日間サインインしないと、API トークンは失効します。",
    tokens: "API トークン", tokensLead: "トークンを使うと、スクリプトからあなたと同じ操作ができます。次のヘッダーで送ります。", document: "OpenAPI ドキュメント",
    name: "用途", create: "トークンを作成", created: "作成日時", used: "最終使用", never: "未使用", expires: "有効期限", lasts: "有効期間", days: "{n}日間",
    once: "このトークンを今すぐコピーしてください。二度と表示されません。", revoke: "無効にする", revokeTitle: "「{name}」を無効にしますか？", revokeText: "このトークンを使うスクリプトは動かなくなります。",
  },
});

export function AccountPage({ user }: { user: User }) {
  const [changes, setChanges] = useState(0);
  return (
    <Page title={t("title")} lead={t("lead", { name: user.name })}>
      <div class="account-page">
        <section class="card stack" id="password">
          <h2>{t("password")}</h2>
          {user.fromProvider ? <p class="muted">{t("fromProvider")}</p> : <PasswordForm key={changes} done={() => setChanges(changes + 1)} />}
          {changes > 0 && <p class="notice ok" role="status">{t("changed")}</p>}
        </section>
        <Tokens />
      </div>
    </Page>
  );
}

function PasswordForm({ done }: { done: () => void }) {
  const [current, setCurrent] = useState("");
  const [password, setPassword] = useState("");
  const action = useAction();
  return (
    <>
      <form class="stack" onSubmit={action.submit(() => api("PUT /me/password", { body: { current, password } }).then(done))}>
        <TextField label={t("current")} name="current" type="password" autocomplete="current-password" value={current} set={setCurrent} />
        <NewPassword label={t("next")} value={password} set={setPassword} />
        <ErrorNotice error={action.error} />
        <div><button type="submit" disabled={action.busy}>{t("change")}</button></div>
      </form>
      {password && <Unsaved />}
    </>
  );
}

function Tokens() {
  const tokens = useLoad(() => api("GET /me/tokens", {}), []);
  const [name, setName] = useState("");
  const [days, setDays] = useState("90");
  const [fresh, setFresh] = useState<Token>();
  const [revoking, setRevoking] = useState<Token>();
  const action = useAction();
  const create = async () => {
    setFresh(await api("POST /me/tokens", { body: { name, days: Number(days) } }));
    setName("");
    tokens.reload();
  };
  const revoke = async (token: Token) => {
    await api("DELETE /me/tokens/{token}", { token: token.id });
    if (token.id === fresh?.id) setFresh(undefined);
    tokens.reload();
  };
  return (
    <section class="card stack" id="tokens">
      <div class="row"><h2 class="grow">{t("tokens")}</h2><a href="/api/openapi.json" target="_blank">{t("document")}</a></div>
      <p class="muted">{t("tokensLead")}<code class="clip">Authorization: Bearer …</code></p>
      <form class="row" onSubmit={action.submit(create)}>
        <input name="name" class="grow" required autocomplete="off" aria-label={t("name")} placeholder={t("name")} value={name} onInput={(event) => setName(event.currentTarget.value)} />
        <Select name="days" label={t("lasts")} value={days} options={["7", "30", "90", "365"]} text={(n) => t("days", { n: Number(n) })} set={setDays} />
        <button type="submit" disabled={action.busy}>{t("create")}</button>
      </form>
      <ErrorNotice error={action.error} />
      {fresh && <p class="notice ok" role="status">{t("once")}<code class="secret">{fresh.secret}</code></p>}
      <Await loaded={tokens}>
        {(list) => list.length > 0 && (
          <List headings={[t("name"), t("created"), t("used"), t("expires"), ""]}>
            {list.map((token) => (
              <tr key={token.id}>
                <td class="wide">{token.name}</td>
                <td class="fit muted">{formatTime(token.createdAt)}</td>
                <td class="fit muted">{token.usedAt > token.createdAt ? formatTime(token.usedAt) : t("never")}</td>
                <td class={token.expiresAt > Date.now() ? "fit muted" : "fit caution"}>{token.expiresAt ? formatTime(token.expiresAt) : "—"}</td>
                <td class="fit"><button name="revoke" class="quiet small danger" onClick={() => setRevoking(token)}>{t("revoke")}</button></td>
              </tr>
            ))}
          </List>
        )}
      </Await>
      {name && <Unsaved />}
      {revoking && (
        <Dialog title={t("revokeTitle", { name: revoking.name })} verb={t("revoke")} danger submit={() => revoke(revoking)} close={() => setRevoking(undefined)}>
          <p>{t("revokeText")}</p>
        </Dialog>
      )}
    </section>
  );
}
