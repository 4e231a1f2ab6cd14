import "./account.css";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import type { User } from "../api/types";
import { Brand, LanguageButton } from "../shared/Chrome";
import { NewPassword, TextField } from "../shared/Form";
import { useAction, useLoad } from "../shared/hooks";
import { messages } from "../shared/i18n";
import { Await, ErrorNotice, Loading } from "../shared/Page";
import { ProviderButton } from "./ProviderSignIn";

const t = messages({
  en: {
    signIn: "Sign in", name: "User name", password: "Password", orPassword: "Or with a local account",
    expired: "You have been signed out. Sign in again to go on where you left off.",
    firstTime: "First time here? Open the set-up link that the server printed when it started.",
    setUp: "Welcome", setUpLead: "Create the first account. It administers this workspace, and can add everyone else.", create: "Create the account",
    toSignIn: "Go to sign-in",
  },
  ja: {
    signIn: "サインイン", name: "ユーザー名", password: "パスワード", orPassword: "またはローカルのアカウントで",
    expired: "サインアウトされました。もう一度サインインすると、作業の続きに戻れます。",
    firstTime: "初めて使うときは、サーバーの起動時に表示された初期設定リンクを開いてください。",
    setUp: "ようこそ", setUpLead: "最初のアカウントを作成します。ワークスペースの管理者として、ほかのユーザーを追加できます。", create: "アカウントを作成",
    toSignIn: "サインイン画面へ",
  },
});

/** Covers the whole window. As a modal dialog it also lies above any dialog of the page. */
export function Gate(props: { switchLanguage: () => void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const show = () => dialog.current?.showModal();
  useLayoutEffect(show, []);
  // What is typed here must not reach the shortcuts of the page below.
  const keep = (event: Event) => event.stopPropagation();
  return (
    <dialog ref={dialog} class="gate" aria-label="nanashi" onCancel={(event) => event.preventDefault()} onClose={show} onKeyDown={keep} onKeyUp={keep}>
      <div class="stack">
        <Brand />
        <div class="card">{props.children}</div>
        <div class="row end"><LanguageButton onClick={props.switchLanguage} /></div>
      </div>
    </dialog>
  );
}

interface Props { done: (user: User) => void }

/** previous is the user whose sign-in has run out. */
export function SignIn({ done, previous }: Props & { previous?: User }) {
  const ways = useLoad(() => api("GET /sign-in", {}), []);
  return (
    <div class="stack">
      <h1>{t("signIn")}</h1>
      {previous && <p class="notice">{t("expired")}</p>}
      <Await loaded={ways}>
        {({ passwords, providerSite }) => (
          <>
            {providerSite && <ProviderButton site={providerSite} again={!!previous} />}
            {passwords && !previous?.fromProvider && <PasswordSignIn done={done} previous={previous} alone={!providerSite} />}
          </>
        )}
      </Await>
    </div>
  );
}

function PasswordSignIn({ done, previous, alone }: Props & { previous?: User; alone: boolean }) {
  const form = useRef<HTMLFormElement>(null);
  // The form arrives after the dialog has opened, too late for autofocus.
  useLayoutEffect(() => form.current?.querySelectorAll("input")[previous ? 1 : 0]?.focus(), []);
  const [name, setName] = useState(previous?.name ?? "");
  const [password, setPassword] = useState("");
  const action = useAction();
  return (
    <form ref={form} class="stack" onSubmit={action.submit(async () => done(await api("POST /sign-in", { body: { name, password } })))}>
      {!alone && <small class="muted">{t("orPassword")}</small>}
      <TextField label={t("name")} name="name" autocomplete="username" value={name} set={setName} />
      <TextField label={t("password")} name="password" type="password" autocomplete="current-password" value={password} set={setPassword} />
      <ErrorNotice error={action.error} />
      <button type="submit" class={alone ? "primary" : undefined} disabled={action.busy}>{t("signIn")}</button>
      {alone && !previous && <small class="muted">{t("firstTime")}</small>}
    </form>
  );
}

export function SetUp({ done, token }: Props & { token: string }) {
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const action = useAction();
  return (
    <form class="stack" onSubmit={action.submit(async () => done(await api("POST /set-up", { body: { token, name, password } })))}>
      <h1>{t("setUp")}</h1>
      <p class="muted">{t("setUpLead")}</p>
      <TextField label={t("name")} name="name" autocomplete="username" autofocus value={name} set={setName} />
      <NewPassword label={t("password")} value={password} set={setPassword} />
      <ErrorNotice error={action.error} />
      <button type="submit" class="primary" disabled={action.busy}>{t("create")}</button>
      {!!action.error && <a href="#/">{t("toSignIn")}</a>}
    </form>
  );
}

/** Signs in with the demo's link. */
export function Enter({ done, token }: Props & { token: string }) {
  const action = useAction();
  useEffect(() => action.run(async () => done(await api("POST /enter", { body: { token } }))), [token]);
  if (!action.error) return <Loading />;
  return (
    <div class="stack">
      <ErrorNotice error={action.error} />
      <a href="#/">{t("toSignIn")}</a>
    </div>
  );
}
