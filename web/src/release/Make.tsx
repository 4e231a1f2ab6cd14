import { useEffect, useState } from "preact/hooks";
import { api, download } from "../api/client";
import type { Project, Readiness, ReportLanguage } from "../api/types";
import { Field, Select } from "../shared/Form";
import { useAction, useLoad } from "../shared/hooks";
import { causeText, timeZone } from "../shared/i18n";
import { ErrorNotice } from "../shared/Page";
import { KeyFile, keyText } from "./KeyFile";
import { t } from "./messages";
import { Finalise } from "./Releases";
import { showSection } from "./sections";
import type { Sweeping } from "./sweep/useSweep";
import { isUnderWay, taskPollMs, TaskProgress } from "./TaskProgress";

interface Props {
  project: Project;
  ready: Readiness;
  /** Set while ready is that of other choices. */
  stale: boolean;
  sweep: Sweeping;
  unreviewed: boolean;
  language: ReportLanguage;
  setLanguage: (language: ReportLanguage) => void;
  /** Called whenever the list of releases may have changed. */
  recorded: () => void;
}

const keys = ["projectKey", "ownKey", "fileKey"] as const;
const languages = ["records", "ja", "en"] as const;

export const recordsIn = ({ confirmed, automatic, unreviewed }: Readiness): number => confirmed + automatic + unreviewed;

export const rarityBlocks = ({ rarity }: Readiness): boolean => !!rarity && (!rarity.done || rarity.undecided > 0);

/** Why no release can be made now, if there is a reason. */
function obstacle(ready: Readiness, { data, stale, error }: Sweeping): string | undefined {
  if (!recordsIn(ready)) return t("nothing");
  if (rarityBlocks(ready)) return t("blockedByRarity");
  if (ready.groupsFail) return t("blockedByGroups");
  if (ready.groupsPending) return t("groupsPending");
  if (error) return t("blockedUnswept");
  if (!data || stale || isUnderWay(data.task)) return t("blockedSweeping");
  return data.figures.open > 0 ? t("blockedByHits", { n: data.figures.open }) : undefined;
}

export function Make({ project, ready, stale, sweep, unreviewed, language, setLanguage, recorded }: Props) {
  const action = useAction();
  const [chosen, setChosen] = useState<(typeof keys)[number]>("projectKey");
  const [keyFile, setKeyFile] = useState<File>();
  const [saved, setSaved] = useState<number>();
  const [prompting, setPrompting] = useState(false);
  // The task that was started on this page is downloaded without another click.
  const [started, setStarted] = useState<number>();
  const polled = useLoad((options) => api("GET /projects/{project}/release-task", { project: project.id }, options), [started], (now) => isUnderWay(now) && taskPollMs(now));
  const task = polled.loading ? undefined : polled.data;
  const key = ready.oneTimeKey ? "ownKey" : chosen;
  const total = recordsIn(ready);
  const reason = obstacle(ready, sweep);
  const working = action.busy || polled.loading || isUnderWay(task);
  const make = async () => {
    setSaved(undefined);
    const body = { unreviewed, language, zone: timeZone(), newKey: key === "ownKey", key: key === "fileKey" ? await keyText(keyFile) : undefined };
    setStarted((await api("POST /projects/{project}/release-task", { project: project.id, body }).finally(polled.reload)).id);
  };
  const collect = (release: number) => action.run(async () => {
    await download("GET /projects/{project}/releases/{release}/zip", { project: project.id, release });
    setSaved(release);
    setPrompting(ready.standard === "tokumei");
    await api("DELETE /projects/{project}/releases/{release}/zip", { project: project.id, release });
    polled.reload();
    recorded();
  });
  const ended = task?.state === "done" || task?.state === "failed" ? task : undefined;
  useEffect(() => {
    if (!ended) return;
    recorded();
    if (ended.cause?.code === "sweep-hits") sweep.renew();
    if (ended.state === "done" && ended.id === started) collect(ended.release);
  }, [ended?.id]);
  const waiting = ended?.state === "done" && ended.release !== saved && ended.release;
  return (
    <>
      <form class="card stack" id="make-release" tabIndex={-1} onSubmit={action.submit(make)}>
        <h2>{t("make")}</h2>
        <div class="release-choices">
          <Field label={t("language")}>
            <Select name="report-language" label={t("language")} value={language ?? "records"} options={languages} text={t} set={(next) => setLanguage(next === "records" ? undefined : next)} />
          </Field>
          <Field label={t("key")} hint={t(`${key}Hint`)}>
            <Select name="key" label={t("key")} value={key} options={ready.oneTimeKey ? [key] : keys} text={t} set={setChosen} />
          </Field>
          {key === "fileKey" && <KeyFile set={setKeyFile} />}
        </div>
        <ErrorNotice error={action.error} />
        <ErrorNotice error={polled.error} retry={polled.reload} />
        {ended?.cause && <p class="notice error" role="alert">{t("lastFailed")} {causeText(ended.cause)}</p>}
        {task && isUnderWay(task) && <TaskProgress task={task} />}
        {saved && <p class="notice ok" role="status">{t("saved", { id: String(saved) })}</p>}
        {!!waiting && (
          <div class="notice ok row" role="status">
            <span class="grow">{t("ready", { id: String(waiting) })}</span>
            <button type="button" name="collect" class="primary" disabled={action.busy} onClick={() => collect(waiting)}>{t("collect")}</button>
          </div>
        )}
        <div class="row release-go">
          <button name="download" class={waiting ? undefined : "primary"} disabled={!!reason || stale || working} aria-describedby="release-reason">
            {isUnderWay(task) ? t("preparing") : t("download", { n: total })}
          </button>
          <span id="release-reason" class={reason ? "caution" : "muted"}>{reason ?? t("zip", { n: ready.files })}</span>
          {!!sweep.data?.figures.open && <button type="button" name="to-matches" class="small" onClick={() => showSection("sweep")}>{t("toMatches")}</button>}
        </div>
      </form>
      {prompting && saved && <Finalise project={project} language={language} id={saved} written close={() => { setPrompting(false); recorded(); }} />}
    </>
  );
}
