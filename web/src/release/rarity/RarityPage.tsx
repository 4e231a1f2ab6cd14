import "./rarity.css";
import { useState } from "preact/hooks";
import { api } from "../../api/client";
import type { Project, RaritySettings } from "../../api/types";
import { Dialog, Field } from "../../shared/Form";
import { useAction, useLoad } from "../../shared/hooks";
import { formatTime } from "../../shared/i18n";
import { inReview, pagePath } from "../../shared/names";
import { Await, Empty, ErrorNotice, Page } from "../../shared/Page";
import { t } from "./messages";
import { RareList } from "./RareList";
import { statuses, Terms } from "./Terms";

/** tab is a status, or "list" for the rare list. */
export function RarityPage({ project, tab }: { project: Project; tab?: string }) {
  return tab === "list" ? <RareList project={project} /> : <Overview project={project} tab={tab} />;
}

function Overview({ project, tab }: { project: Project; tab?: string }) {
  const loaded = useLoad(() => api("GET /projects/{project}/rarity", { project: project.id }), []);
  const [chosen, setChosen] = useState<boolean>();
  const [editing, setEditing] = useState(false);
  const action = useAction();
  const unreviewed = chosen ?? loaded.data?.analysis?.unreviewed ?? false;
  const count = (withUnreviewed: boolean) => action.run(() => api("POST /projects/{project}/rarity/count", { project: project.id, unreviewed: withUnreviewed }).then(loaded.reload));
  const choose = (withUnreviewed: boolean) => {
    setChosen(withUnreviewed);
    if (loaded.data?.analysis) count(withUnreviewed);
  };
  const save = (settings: RaritySettings) => api("PUT /projects/{project}/rarity/settings", { project: project.id, body: settings }).then(() => count(unreviewed));
  const countButton = (text: string, primary: boolean) => (
    <button name="count" class={primary ? "primary" : undefined} disabled={action.busy} onClick={() => count(unreviewed)}>{action.busy ? t("counting") : text}</button>
  );
  const unreviewedBox = (inReview(project.counts) > 0 || unreviewed) && (
    <label class="check"><input type="checkbox" name="unreviewed" checked={unreviewed} disabled={action.busy} onChange={(event) => choose(event.currentTarget.checked)} />{t("unreviewed")}</label>
  );
  const actions = (
    <div class="row">
      <a class="button" id="rare-list" href={pagePath(project, "rarity/list")}>{t("rareList")}</a>
      <button name="settings" onClick={() => setEditing(true)}>{t("settings")}</button>
    </div>
  );
  return (
    <Page title={t("title")} lead={t("lead")} actions={actions}>
      <ErrorNotice error={action.error} />
      <Await loaded={loaded}>
        {({ settings, analysis }) => (
          <>
            {analysis ? (
              <>
                <div class={analysis.stale ? "notice warning row" : "row"} id="analysis" role="status">
                  <span class={analysis.stale ? "grow" : "grow muted"}>{analysis.stale ? t("stale") : t("counted", { time: formatTime(analysis.at), records: analysis.records, k: analysis.k })}</span>
                  {unreviewedBox}
                  {countButton(t("again"), analysis.stale)}
                </div>
                <Terms key={`${analysis.id} ${tab}`} project={project} analysis={analysis} status={statuses.find((status) => status === tab) ?? "undecided"} decided={loaded.reload} />
              </>
            ) : (
              <Empty title={t("never")}>
                <p>{t("neverHint", { k: settings.k })}</p>
                {unreviewedBox}
                {countButton(t("count"), true)}
              </Empty>
            )}
            {editing && <SettingsDialog project={project} settings={settings} save={save} close={() => setEditing(false)} />}
          </>
        )}
      </Await>
    </Page>
  );
}

function SettingsDialog({ project, settings, save, close }: { project: Project; settings: RaritySettings; save: (settings: RaritySettings) => Promise<unknown>; close: () => void }) {
  const loaded = useLoad(() => api("GET /projects/{project}/columns", { project: project.id }), []);
  const [k, setK] = useState(String(settings.k));
  const [columns, setColumns] = useState(settings.columns);
  const offered = loaded.data?.filter((column) => column.header && (column.treatment === "keep" || column.treatment === "text" || settings.columns.includes(column.header)));
  const headers = [...new Set(offered?.map((column) => column.header))];
  const toggle = (header: string) => setColumns(columns.includes(header) ? columns.filter((other) => other !== header) : [...columns, header]);
  // A column whose file has been removed is no longer offered, and drops out.
  const submit = () => save({ k: Number(k), columns: offered ? columns.filter((header) => headers.includes(header)) : columns });
  return (
    <Dialog title={t("settings")} verb={t("save")} submit={submit} close={close}>
      <Field label={t("k")}>
        <input type="number" name="k" required min={2} max={1000} value={k} onInput={(event) => setK(event.currentTarget.value)} />
      </Field>
      <ErrorNotice error={loaded.error} retry={loaded.reload} />
      {headers.length > 0 && (
        <div class="form-field">
          <span>{t("columns")}</span>
          <fieldset class="rarity-columns" aria-label={t("columns")}>
            {headers.map((header) => <label key={header} class="check"><input type="checkbox" name="column" value={header} checked={columns.includes(header)} onChange={() => toggle(header)} />{header}</label>)}
          </fieldset>
          <small>{t("columnsHint")}</small>
        </div>
      )}
    </Dialog>
  );
}
