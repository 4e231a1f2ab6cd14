import type { ComponentChildren } from "preact";
import type { Loaded } from "./hooks";
import { messages, problemText } from "./i18n";

const t = messages({
  en: { loading: "Loading…", retry: "Try again" },
  ja: { loading: "読み込み中…", retry: "再試行" },
});

/** The frame of every page but the review screen. */
export function Page(props: { title: string; lead?: string; actions?: ComponentChildren; children: ComponentChildren }) {
  return (
    <div class="page stack">
      <header class="page-head">
        <div class="grow">
          <h1>{props.title}</h1>
          {props.lead && <p class="muted">{props.lead}</p>}
        </div>
        {props.actions}
      </header>
      {props.children}
    </div>
  );
}

export function Empty(props: { title: string; children?: ComponentChildren }) {
  return (
    <div class="card empty-state">
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

export function ErrorNotice({ error, retry }: { error: unknown; retry?: () => void }) {
  if (!error) return null;
  return (
    <div class="notice error row" role="alert">
      <span class="grow">{problemText(error)}</span>
      {retry && <button type="button" class="small" onClick={retry}>{t("retry")}</button>}
    </div>
  );
}

export const Loading = () => <p class="loading-state" role="status">{t("loading")}</p>;

/** Shows loaded data, or why there is none yet. */
export function Await<T>({ loaded, children }: { loaded: Loaded<T>; children: (data: T) => ComponentChildren }) {
  return (
    <>
      <ErrorNotice error={loaded.error} retry={loaded.reload} />
      {loaded.data !== undefined ? children(loaded.data) : !loaded.error && <Loading />}
    </>
  );
}
