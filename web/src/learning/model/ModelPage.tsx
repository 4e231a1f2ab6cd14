import "./model.css";
import { useState } from "preact/hooks";
import { api } from "../../api/client";
import type { Models, Project } from "../../api/types";
import { useAction, useLoad } from "../../shared/hooks";
import { Await, Empty, ErrorNotice, Page } from "../../shared/Page";
import { t, versionName } from "./messages";
import { Version } from "./Version";

export function ModelPage({ project }: { project: Project }) {
  const [before, setBefore] = useState(0);
  const models = useLoad((options) => api("GET /projects/{project}/model", { project: project.id }, options), [], (now) => (now.training ? 1000 : 10000));
  const versions = useLoad(() => api("GET /projects/{project}/models", { project: project.id, before }), [before, models.data]);
  const action = useAction();
  const train = () => action.run(() => api("POST /projects/{project}/models", { project: project.id }).then(models.reload));
  const use = (version: number) => action.run(() => api("PUT /projects/{project}/model", { project: project.id, body: { version } }).then(models.reload));
  const oldest = versions.data?.at(-1)?.version ?? 0;
  return (
    <Page title={t("title")} lead={t("lead")}>
      <ErrorNotice error={action.error} />
      <Await loaded={models}>
        {(now) => (
          <>
            <div class="card halves">
              <section class="model-status">
                <h2 class="muted">{t("inUse")}</h2>
                <p class="model-live">{versionName(now.live)}</p>
                <p class="muted">{t("inUseHint")}</p>
                {now.live > 0 && <button name="use-base" onClick={() => use(0)}>{t("useBuiltin")}</button>}
              </section>
              <NextTraining models={now} disabled={action.busy || !project.counts.confirmed} train={train} />
            </div>
            <Await loaded={versions}>
              {(list) => !list.length ? <Empty title={t("none")}><p>{t("noneHint")}</p></Empty>
                : list.map((each) => <Version key={each.version} project={project} version={each} live={each.version === now.live} use={() => use(each.version)} />)}
            </Await>
            <div class="row">
              {before > 0 && <button name="newest" onClick={() => setBefore(0)}>{t("newest")}</button>}
              {oldest > 1 && <button name="older" onClick={() => setBefore(oldest)}>{t("older")}</button>}
            </div>
          </>
        )}
      </Await>
    </Page>
  );
}

function NextTraining({ models, disabled, train }: { models: Models; disabled: boolean; train: () => void }) {
  const { training, trainEvery, untrained } = models;
  return (
    <section class="model-status">
      <h2 class="muted">{t("next")}</h2>
      {training ? <progress key="busy" aria-label={t("next")} /> : trainEvery > 0 && <progress key="count" aria-label={t("next")} max={trainEvery} value={untrained} />}
      <p class="muted" role="status">{training ? t("training") : trainEvery ? t("progress", { n: untrained, every: trainEvery }) : t("off")}</p>
      {models.failed && <p class="notice error">{t("failed")}</p>}
      <button name="train" class="primary" disabled={disabled || training} onClick={train}>{t("train")}</button>
    </section>
  );
}
