import { useState } from "preact/hooks";
import { api, download } from "../api/client";
import type { Project } from "../api/types";
import { FileButton } from "../shared/Form";
import { useAction } from "../shared/hooks";
import { apiPath } from "../shared/names";
import { ErrorNotice } from "../shared/Page";
import { t } from "./messages";

export function Labels({ project, changed }: { project: Project; changed: () => void }) {
  const action = useAction();
  const [outcome, setOutcome] = useState<{ applied: number; added: number; skipped: number }>();
  const apply = async (file?: File) => {
    setOutcome(undefined);
    setOutcome(await api<typeof outcome>("POST", apiPath(project, "labels"), file));
    changed();
  };
  return (
    <section class="card stack" id="labels">
      <div class="row"><h2>{t("labels")}</h2><span class="badge state-failed">{t("sensitive")}</span></div>
      <p class="muted">{t("labelsLead")}</p>
      <ErrorNotice error={action.error} />
      {outcome && <p class="notice ok" role="status">{t("applied", outcome)}</p>}
      <div class="row">
        <button name="labels" disabled={action.busy || !project.counts.confirmed} onClick={() => action.run(() => download(apiPath(project, "labels")))}>{t("labelsOut")}</button>
        <FileButton disabled={action.busy} take={([file]) => action.run(() => apply(file))}>{t("labelsIn")}</FileButton>
      </div>
    </section>
  );
}
