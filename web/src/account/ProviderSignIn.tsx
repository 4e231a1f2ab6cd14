import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import type { User } from "../api/types";
import { useAction } from "../shared/hooks";
import { messages } from "../shared/i18n";
import { ErrorNotice, Loading } from "../shared/Page";

const t = messages({
  en: {
    signIn: "Sign in with your organization", newTab: "This opens a new tab. Keep this one open: your work is in it.",
    refused: "You are not signed in", retry: "Try again", toSignIn: "Go to sign-in",
    back: "You are signed in again. Close this tab, and go on where you left off.",
  },
  ja: {
    signIn: "組織のアカウントでサインイン", newTab: "新しいタブが開きます。作業内容はこのタブにあるため、閉じないでください。",
    refused: "サインインできませんでした", retry: "やり直す", toSignIn: "サインイン画面へ",
    back: "サインインしました。このタブを閉じて、元のタブで作業を続けてください。",
  },
});

/** Tells the other tabs that somebody has signed in. */
export const signIns = new BroadcastChannel("nanashi-sign-ins");

// A tab remembers across its visit to the provider where to go next: to a page, or back to the tab that opened it.
const nextKey = "nanashi-after-sign-in";
const otherTab = "again";
const startPage = (next: string) => `#/provider/start/${next}`;

/** Signing in again takes a new tab, since leaving this one would lose its unsaved work. */
export function ProviderButton({ site, again }: { site: string; again: boolean }) {
  const next = again ? otherTab : location.hash.replace(/^#\/?/, "");
  return (
    <>
      <a id="provider" class="button primary" href={`${site}/${startPage(next)}`} target={again ? "_blank" : undefined} rel="noopener">{t("signIn")}</a>
      {again && <small class="muted">{t("newTab")}</small>}
    </>
  );
}

/** The two halves of a sign-in: #/provider/start/NEXT leaves for the provider, and #/provider/answer/QUERY is the way back. */
export function ProviderSignIn({ step, rest, done }: { step: string; rest: string; done: (user: User, page: string) => void }) {
  const action = useAction();
  const [finished, setFinished] = useState(false);
  const next = step === "start" ? rest : (sessionStorage.getItem(nextKey) ?? "");
  const start = async () => {
    sessionStorage.setItem(nextKey, next);
    location.replace((await api("POST /sign-in/start", {})).url);
  };
  const finish = async () => {
    const user = await api("POST /sign-in/finish", { body: { state: "", ...Object.fromEntries(new URLSearchParams(rest)) } });
    signIns.postMessage(null);
    if (next !== otherTab) return done(user, next);
    setFinished(true);
    close();
  };
  useEffect(() => action.run(step === "start" ? start : finish), [step]);
  if (finished) return <p class="notice ok" role="status">{t("back")}</p>;
  if (!action.error) return <Loading />;
  return (
    <div class="stack">
      <h1>{t("refused")}</h1>
      <ErrorNotice error={action.error} />
      <button name="retry" onClick={() => action.run(start)}>{t("retry")}</button>
      <a href="/">{t("toSignIn")}</a>
    </div>
  );
}
