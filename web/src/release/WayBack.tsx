// From a release back to its originals: the look-up of a token, and the mapping.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api, download } from "../api/client";
import type { Answer } from "../api/routes";
import type { Project, Release } from "../api/types";
import { TextField } from "../shared/Form";
import { useAction } from "../shared/hooks";
import { hasRole, pagePath } from "../shared/names";
import { ErrorNotice } from "../shared/Page";
import { KeyFile, keyText } from "./KeyFile";
import { t } from "./messages";

type Origin = Answer<"POST /projects/{project}/releases/{release}/look-up">;

/** Each of the standards forbids it. */
export const hasWayBack = (project: Project, release: Release): boolean => hasRole(project, "admin") && release.state === "written" && !release.finalisedAt && !release.standard;

export function WayBack({ project, release, close }: { project: Project; release: Release; close: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const action = useAction();
  const [keyFile, setKeyFile] = useState<File>();
  const [token, setToken] = useState("");
  const [found, setFound] = useState<{ token: string; origin: Origin }>();
  const ids = { project: project.id, release: release.id };
  const keyed = release.key === "file";
  const key = async () => (keyed ? keyText(keyFile) : undefined);
  const lookUp = async () => {
    setFound(undefined);
    setFound({ token, origin: await api("POST /projects/{project}/releases/{release}/look-up", { ...ids, body: { token, key: await key() } }) });
  };
  const saveMapping = async () => download("POST /projects/{project}/releases/{release}/mapping", { ...ids, body: { key: await key() } });
  const title = t("wayBackTitle", { id: String(release.id) });
  return (
    <dialog ref={dialog} class="form-dialog way-back" aria-label={title} onClose={close}>
      <form class="stack" onSubmit={action.submit(lookUp)}>
        <h2>{title}</h2>
        <p class="muted">{t("wayBackText")}</p>
        {keyed && <><p>{t("againKey", { fingerprint: release.fingerprint })}</p><KeyFile set={setKeyFile} /></>}
        <div class="row">
          <TextField name="token" label={t("token")} value={token} set={setToken} />
          <button type="submit" class="primary" disabled={action.busy}>{t("lookUp")}</button>
        </div>
        <div role="status">{found?.token === token && <Found project={project} origin={found.origin} />}</div>
        <ErrorNotice error={action.error} />
        <p class="muted">{t("mappingText")}</p>
        <div class="row">
          <button type="button" name="mapping" disabled={action.busy || (keyed && !keyFile)} onClick={() => action.run(saveMapping)}>{t("mapping")}</button>
          <span class="grow" />
          <button type="button" name="close" onClick={() => dialog.current?.close()}>{t("close")}</button>
        </div>
      </form>
    </dialog>
  );
}

function Found({ project, origin: { original, total, records } }: { project: Project; origin: Origin }) {
  if (!total) return <p class="notice">{t("noSuchToken")}</p>;
  return (
    <div class="notice ok">
      <p>{t("originalId")} <b>{original}</b></p>
      <p class="way-back-records">
        {t("inRecords", { n: total })} {records.map((id) => <a key={id} href={pagePath(project, `review/${id}`)}>#{id}</a>)} {total > records.length && "…"}
      </p>
    </div>
  );
}
