import "./app.css";
import { useEffect, useState } from "preact/hooks";
import { ProviderSignIn, signIns } from "../account/ProviderSignIn";
import { Enter, Gate, SetUp, SignIn } from "../account/SignIn";
import { api, session } from "../api/client";
import type { User } from "../api/types";
import { startAfresh } from "../document/tab";
import { language, setLanguage } from "../shared/i18n";
import { ErrorNotice } from "../shared/Page";
import { reloadUnasked, useRoute } from "../shared/router";
import { Workspace } from "./Workspace";

const sessionCheckMs = 30_000;

/** Knows who is signed in. When a sign-in runs out, the page stays mounted below the gate, with its unsaved work. */
export function App() {
  const route = useRoute();
  const [user, setUser] = useState<User>();
  const [signedOut, setSignedOut] = useState(false);
  const [error, setError] = useState<unknown>();
  const [, setShownLanguage] = useState(language());
  const [link, token] = route[0] === "set-up" || route[0] === "enter" || route[0] === "provider" ? route : [];

  const switchLanguage = () => {
    setLanguage(language() === "ja" ? "en" : "ja");
    setShownLanguage(language());
  };
  const signedIn = (next: User, page = "") => {
    if (link) location.replace(`#/${page}`);
    if (user && user.id !== next.id) {
      startAfresh(); // Or the warning about an unsaved mapping would let the next user keep it.
      return reloadUnasked();
    }
    setUser(next);
    setSignedOut(false);
    if (signedOut) session.dispatchEvent(new Event("signed-in"));
  };
  const check = () => void api("GET /me", {}, { background: true }).then(signedIn, setError);

  useEffect(() => {
    const lock = () => setSignedOut(true);
    session.addEventListener("signed-out", lock);
    return () => session.removeEventListener("signed-out", lock);
  }, []);
  useEffect(() => {
    if (link) return;
    if (!user && !signedOut) check();
    if (!user) return;
    // Asking now and then covers the records on an unattended screen, and notices a sign-in from another tab.
    const timer = setInterval(check, sessionCheckMs);
    signIns.addEventListener("message", check);
    return () => {
      clearInterval(timer);
      signIns.removeEventListener("message", check);
    };
  }, [link, user?.id, signedOut]);

  const gate =
    link === "set-up" ? <SetUp token={token ?? ""} done={signedIn} />
    : link === "enter" ? <Enter token={token ?? ""} done={signedIn} />
    : link === "provider" ? <ProviderSignIn step={token ?? ""} rest={route.slice(2).join("/")} done={signedIn} />
    : signedOut ? <SignIn previous={user} done={signedIn} />
    : !user && error ? <ErrorNotice error={error} retry={check} />
    : null;
  return (
    <>
      {user && <div class={gate ? "app covered" : "app"}><Workspace user={user} route={route} switchLanguage={switchLanguage} /></div>}
      {gate && <Gate switchLanguage={switchLanguage}>{gate}</Gate>}
    </>
  );
}
