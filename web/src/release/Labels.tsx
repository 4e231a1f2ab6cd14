import { useState } from "preact/hooks";
import { api, download } from "../api/client";
import type { Answer } from "../api/routes";
import type { Project } from "../api/types";
import { FileButton } from "../shared/Form";
import { useAction } from "../shared/hooks";
import { ErrorNotice } from "../shared/Page";
import { t } from "./messages";

export function Labels({ project, changed }: { project: Project; changed: () => void }) {
  const action = useAction();
  const [outcome, setOutcome] = useState<Answer<"POST /projects/{project}/labels">>();
  const apply = async (file?: File) => {
    setOutcome(undefined);
    setOutcome(await api("POST /projects/{project}/labels", { project: project.id, body: file }));
    changed();
  };
  return (
    <section class="card stack" id="labels">
      <div class="row"><h2>{t("labels")}</h2><span class="badge state-failed">{t("sensitive")}</span></div>
      <p class="muted">{t("labelsLead")}</p>
      <ErrorNotice error={action.error} />
      {outcome && <p class="notice ok" role="status">{t("applied", outcome)}</p>}
      <div class="row">
        <button name="labels" disabled={action.busy || !project.counts.confirmed} onClick={() => action.run(() => download("GET /projects/{project}/labels", { project: project.id }))}>{t("labelsOut")}</button>
        <FileButton disabled={action.busy} take={([file]) => action.run(() => apply(file))}>{t("labelsIn")}</FileButton>
      </div>
    </section>
  );
}
