import { useState } from "preact/hooks";
import { api, ApiError, download } from "../api/client";
import type { Project, Release, ReportLanguage } from "../api/types";
import { Dialog } from "../shared/Form";
import { type Loaded, useAction } from "../shared/hooks";
import { formatNumber, formatTime, timeZone } from "../shared/i18n";
import { List } from "../shared/List";
import { Await, ErrorNotice } from "../shared/Page";
import { KeyFile, keyText } from "./KeyFile";
import { t } from "./messages";
import { hasWayBack, WayBack } from "./WayBack";

interface Props { project: Project; language: ReportLanguage }

export const mustBeFinalised = (release: Release): boolean => release.standard === "tokumei" && !release.finalisedAt;

const saveReport = ({ project, language }: Props, id: number) => download("GET /projects/{project}/releases/{release}/report", { project: project.id, release: id, language, zone: timeZone() });

const keyNames = { "": "projectKey", project: "projectKey", own: "ownKey", file: "fileKey" } as const;
const stateColours = { written: "state-confirmed", failed: "state-failed", started: "state-failed" };

export function Releases(props: Props & { releases: Loaded<Release[]> }) {
  const { project, language, releases } = props;
  const action = useAction();
  const [finalising, setFinalising] = useState<Release>();
  const [keyed, setKeyed] = useState<Release>();
  const [traced, setTraced] = useState<Release>();
  const [keyFile, setKeyFile] = useState<File>();
  const again = (release: Release, key?: string) => download("POST /projects/{project}/releases/{release}/download", { project: project.id, release: release.id, body: { key, language } });
  const row = (release: Release) => {
    const written = release.state === "written";
    const own = release.key === "own";
    return (
      <tr key={release.id} data-release={release.id} class={mustBeFinalised(release) ? "unfinalised" : undefined}>
        <td class="fit">#{release.id}</td>
        <td>{formatTime(release.at)} <small class="muted">{release.user || t("commandLine")}</small></td>
        <td>{formatNumber(release.records)} {release.unreviewed > 0 && <span class="badge state-held">{t("machineOnly", { n: release.unreviewed })}</span>}</td>
        <td title={release.fingerprint}>{t(keyNames[release.key])} <small class="muted">{release.standard}</small></td>
        <td>
          {!(written && own) && <span class={`badge ${stateColours[release.state]}`}>{t(release.state)}</span>}{" "}
          {own && (release.finalisedAt ? <span class="badge state-confirmed">{t("finalised")}</span> : <span class="badge state-failed">{t("unfinalised")}</span>)}
        </td>
        <td class="fit">
          <div class="row">
            {written && <button name="report" class="small" disabled={action.busy} onClick={() => action.run(() => saveReport(props, release.id))}>{t("report")}</button>}
            {written && !release.finalisedAt && (
              <button name="download-again" class="small" disabled={action.busy} onClick={() => (release.key === "file" ? setKeyed(release) : action.run(() => again(release)))}>{t("again")}</button>
            )}
            {hasWayBack(project, release) && <button name="way-back" class="small" disabled={action.busy} onClick={() => setTraced(release)}>{t("wayBack")}</button>}
            {own && !release.finalisedAt && <button name="finalise" class="small danger" disabled={action.busy} onClick={() => setFinalising(release)}>{t("finalise")}</button>}
          </div>
        </td>
      </tr>
    );
  };
  return (
    <section class="stack section" id="releases" tabIndex={-1}>
      <div class="row"><h2 class="grow">{t("releases")}</h2>{action.busy && <span class="muted" role="status">{t("preparing")}</span>}</div>
      <ErrorNotice error={action.error} />
      <Await loaded={releases}>
        {(all) => (all.length ? <List headings={[t("number"), t("made"), t("count"), t("key"), t("state"), ""]}>{all.map(row)}</List> : <p class="muted">{t("none")}</p>)}
      </Await>
      {finalising && <Finalise {...props} id={finalising.id} written={finalising.state === "written"} close={() => { setFinalising(undefined); releases.reload(); }} />}
      {traced && <WayBack project={project} release={traced} close={() => setTraced(undefined)} />}
      {keyed && (
        <Dialog title={t("againTitle", { id: String(keyed.id) })} verb={t("again")} submit={async () => again(keyed, await keyText(keyFile))} close={() => setKeyed(undefined)}>
          <p>{t("againKey", { fingerprint: keyed.fingerprint })}</p>
          <KeyFile set={setKeyFile} />
        </Dialog>
      )}
    </section>
  );
}

export function Finalise(props: Props & { id: number; written: boolean; close: () => void }) {
  const { project, language, id, written, close } = props;
  const finalise = async () => {
    try {
      if (written) return await download("POST /projects/{project}/releases/{release}/download", { project: project.id, release: id, body: { language, finalise: true } });
    } catch (error) {
      // A release that no longer comes out the same must lose its key all the same.
      if (!(error instanceof ApiError && error.status === 409)) throw error;
    }
    await api("POST /projects/{project}/releases/{release}/finalise", { project: project.id, release: id });
    if (written) await saveReport(props, id);
  };
  return (
    <Dialog title={t("finaliseTitle", { id: String(id) })} verb={t("finaliseVerb")} danger submit={finalise} close={close}>
      <p>{t("finaliseText")}</p>
      {written && <p>{t("finaliseReport")}</p>}
    </Dialog>
  );
}
