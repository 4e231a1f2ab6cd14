// The whole interface under `nanashi open`: this page, behind a link that works once.
import { useEffect, useState } from "preact/hooks";
import { api, session } from "../api/client";
import { Brand, LanguageButton } from "../shared/Chrome";
import { language, setLanguage } from "../shared/i18n";
import { Empty, Loading } from "../shared/Page";
import { useRoute } from "../shared/router";
import { DocumentPage } from "./DocumentPage";
import { t } from "./messages";

export function Alone() {
  const [link, token] = useRoute();
  const [state, setState] = useState<"waiting" | "in" | "out" | "lost">("waiting");
  const [, setShownLanguage] = useState(language());
  const switchLanguage = () => {
    setLanguage(language() === "ja" ? "en" : "ja");
    setShownLanguage(language());
  };
  useEffect(() => {
    // Without a token, the browser's cookie decides.
    const entering = api("POST /enter", { body: { token: link === "enter" ? (token ?? "") : "" } });
    history.replaceState(null, "", "/");
    entering.then(() => setState("in"), () => setState("out"));
  }, [token]);
  useEffect(() => {
    const lost = () => setState("lost");
    session.addEventListener("signed-out", lost);
    return () => session.removeEventListener("signed-out", lost);
  }, []);

  return (
    <div class="app">
      <header class="top-bar">
        <Brand />
        <span class="grow document-local muted">{t(state === "lost" ? "restarted" : "local")}</span>
        <LanguageButton onClick={switchLanguage} />
      </header>
      <main>
        {state === "waiting" ? <Loading /> : state === "out" ? <div class="page"><Empty title={t("usedTitle")}><p>{t("usedText")}</p></Empty></div> : <DocumentPage />}
      </main>
    </div>
  );
}
