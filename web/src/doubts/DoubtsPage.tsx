// The strings that the machine is unsure of, which a manager settles once for all unopened records.
import "./doubts.css";
import "./problems";
import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Project } from "../api/types";
import { useAction, useLoad, usePaged } from "../shared/hooks";
import { formatNumber, formatTime } from "../shared/i18n";
import { PagedList } from "../shared/List";
import { pagePath } from "../shared/names";
import { Await, Empty, ErrorNotice, Page } from "../shared/Page";
import { t } from "./messages";
import { Contexts, type Doubt, SettleDialog } from "./Settle";
import { SettledList } from "./SettledList";

const countPollMs = 500;

export function DoubtsPage({ project, tab }: { project: Project; tab: string | undefined }) {
  const settled = tab === "settled";
  return (
    <Page title={t("title")} lead={t("lead")}>
      <nav class="tabs" aria-label={t("title")}>
        <a href={pagePath(project, "doubts")} aria-current={settled ? undefined : "page"}>{t("open")}</a>
        <a href={pagePath(project, "doubts/settled")} aria-current={settled ? "page" : undefined}>{t("settled")}</a>
      </nav>
      {settled ? <SettledList project={project} /> : <Count project={project} />}
    </Page>
  );
}

function Count({ project }: { project: Project }) {
  const ids = { project: project.id };
  const loaded = useLoad((options) => api("GET /projects/{project}/doubts/count", ids, options), [], (count) => count.running && countPollMs);
  const action = useAction();
  const start = () => action.run(() => api("POST /projects/{project}/doubts/count", ids).then(loaded.reload));
  const never = loaded.data?.countedAt === 0;
  useEffect(() => void (never && start()), [never]);
  return (
    <Await loaded={loaded}>
      {({ running, records, countedAt }) => (
        <>
          <div class="row">
            <p class={running ? "grow loading-state" : "grow muted"} role="status">{running ? t("counting", { n: records }) : countedAt > 0 && t("counted", { n: records, at: formatTime(countedAt) })}</p>
            <button name="count" disabled={running} onClick={start}>{t("count")}</button>
          </div>
          <ErrorNotice error={action.error} />
          {countedAt > 0 && <DoubtList key={countedAt} project={project} />}
        </>
      )}
    </Await>
  );
}

function DoubtList({ project }: { project: Project }) {
  const paged = usePaged(async (after) => {
    const page = await api("GET /projects/{project}/doubts", { project: project.id, after });
    return { rows: page.doubts, next: page.after };
  }, []);
  const [asked, setAsked] = useState<{ doubt: Doubt; readable: boolean }>();
  // A settled row keeps its place, so that no other slides under the pointer.
  const [done, setDone] = useState(new Map<string, boolean>());
  return (
    <>
      <PagedList paged={paged} headings={[t("string"), t("records"), t("contexts"), ""]} empty={<Empty title={t("none")}><p>{t("noneHint")}</p></Empty>}>
        {(doubt) => (
          <tr key={doubt.text} data-doubt={doubt.text}>
            <td class="doubt-text">{doubt.text}</td>
            <td class="fit">{formatNumber(doubt.records)}<br /><small class="muted">{t("markedIn", { n: doubt.marked })}</small></td>
            <td class="wide"><Contexts contexts={doubt.contexts.slice(0, 2)} /></td>
            <td class="fit">
              {done.has(doubt.text) ? <span role="status">✓ {t(done.get(doubt.text) ? "left" : "maskedDone")}</span> : (
                <div class="row">
                  <button name="mask" class="small" onClick={() => setAsked({ doubt, readable: false })}>{t("mask")}</button>
                  <button name="leave" class="small" onClick={() => setAsked({ doubt, readable: true })}>{t("leave")}</button>
                </div>
              )}
            </td>
          </tr>
        )}
      </PagedList>
      {asked && <SettleDialog project={project} {...asked} settled={() => setDone(new Map(done).set(asked.doubt.text, asked.readable))} close={() => setAsked(undefined)} />}
    </>
  );
}
