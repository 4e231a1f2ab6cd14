import "./jobs.css";
import { api } from "../api/client";
import type { Project } from "../api/types";
import { useAction, useLoad } from "../shared/hooks";
import { formatNumber, formatTime, messages, problemText } from "../shared/i18n";
import { jobCauseText } from "../shared/jobCauses";
import { List } from "../shared/List";
import { Await, Empty, ErrorNotice, Page } from "../shared/Page";

const t = messages({
  en: {
    title: "Jobs", lead: "The background work of all projects. A job that fails is tried again by itself until it gives up, and then waits here.",
    detect: "Detection", doubts: "Counting doubtful strings", lessons: "Checking learned terms", read: "Reading uploads", refresh: "Detection with a new model", release: "Making a release", sweep: "Last sweep", train: "Training", treat: "Changing columns",
    kind: "Kind", waiting: "Waiting", running: "Running", failing: "Failing", discarded: "Gave up", waited: "Longest wait", seconds: "{n} s", minutes: "{n} min",
    failed: "Failed jobs", none: "No job has failed", job: "Job", project: "Project", state: "State", attempts: "Attempts", at: "Last attempt", cause: "Cause",
    retry: "Retry", retryAll: "Retry all", more: "These are the first {shown} of {n}.",
    stuck: "{n} background {n|job|jobs} of this project failed, so an import, detection or training may not finish. If a retry does not help, tell an administrator.",
    stalled: "This project's background work is waiting, but nothing is working on it. Ask an administrator to check the workers.",
  },
  ja: {
    title: "ジョブ", lead: "全プロジェクトのバックグラウンド処理です。失敗したジョブは自動で再実行され、回数の上限に達すると停止してここに残ります。",
    detect: "検出", doubts: "判断に迷う語の集計", lessons: "学習した語の点検", read: "アップロードの読み込み", refresh: "新しいモデルでの再検出", release: "リリースの作成", sweep: "最終点検", train: "モデルの学習", treat: "列の扱いの変更",
    kind: "種類", waiting: "待機中", running: "実行中", failing: "再実行待ち", discarded: "停止", waited: "最長の待ち時間", seconds: "{n}秒", minutes: "{n}分",
    failed: "失敗したジョブ", none: "失敗したジョブはありません", job: "番号", project: "プロジェクト", state: "状態", attempts: "試行回数", at: "最後の試行", cause: "原因",
    retry: "再実行", retryAll: "すべて再実行", more: "{n}件のうち、最初の{shown}件です。",
    stuck: "このプロジェクトのバックグラウンド処理が{n}件失敗しており、取り込み・検出・学習が終わらないおそれがあります。再実行しても直らないときは、管理者に連絡してください。",
    stalled: "このプロジェクトのバックグラウンド処理が、実行されないまま待機しています。管理者にワーカーの確認を依頼してください。",
  },
});

const pollMs = 10_000;

const waited = (ms: number) => (ms < 120_000 ? t("seconds", { n: Math.floor(ms / 1000) }) : t("minutes", { n: Math.floor(ms / 60_000) }));

export function JobsPage() {
  const loaded = useLoad((options) => api("GET /jobs", {}, options), [], () => pollMs);
  const action = useAction();
  const retry = (job?: number) => action.run(() => api("POST /jobs/retry", { job }).then(loaded.reload));
  const total = loaded.data?.queues.reduce((sum, queue) => sum + queue.failing + queue.discarded, 0) ?? 0;
  return (
    <Page title={t("title")} lead={t("lead")} actions={total > 0 && <button name="retry-all" class="primary" disabled={action.busy} onClick={() => retry()}>{t("retryAll")}</button>}>
      <ErrorNotice error={action.error} />
      <Await loaded={loaded}>
        {({ queues, failed }) => (
          <>
            <List headings={[t("kind"), t("waiting"), t("running"), t("failing"), t("discarded"), t("waited")]}>
              {queues.map((queue) => (
                <tr key={queue.kind}>
                  <td>{t(queue.kind)}</td>
                  {[queue.waiting, queue.running, queue.failing, queue.discarded].map((n) => <td class={n ? undefined : "muted"}>{formatNumber(n)}</td>)}
                  <td>{queue.waitedMs > 0 && waited(queue.waitedMs)}</td>
                </tr>
              ))}
            </List>
            {failed.length === 0 ? <Empty title={t("none")} /> : (
              <>
                <h2>{t("failed")}</h2>
                <List headings={[t("job"), t("kind"), t("project"), t("state"), t("attempts"), t("at"), t("cause"), ""]}>
                  {failed.map((job) => (
                    <tr key={job.id}>
                      <td class="fit">{job.id}</td>
                      <td class="fit">{t(job.kind)}</td>
                      <td>{job.project}</td>
                      <td class="fit"><span class={job.discarded ? "badge state-held" : "badge"}>{t(job.discarded ? "discarded" : "failing")}</span></td>
                      <td class="fit">{job.attempts}</td>
                      <td class="fit">{formatTime(job.at)}</td>
                      <td title={job.cause}>{jobCauseText(job.cause)}</td>
                      <td class="fit"><button name="retry" class="quiet small" disabled={action.busy} onClick={() => retry(job.id)}>{t("retry")}</button></td>
                    </tr>
                  ))}
                </List>
                {total > failed.length && <p class="muted">{t("more", { shown: failed.length, n: total })}</p>}
              </>
            )}
          </>
        )}
      </Await>
    </Page>
  );
}

/** Tells a project's managers when its background work does not get on. */
export function StuckJobs({ project }: { project: Project }) {
  const { data, reload } = useLoad(() => api("GET /projects/{project}/jobs", { project: project.id }, { background: true }), [], () => pollMs);
  const action = useAction();
  if (!data?.failed && !data?.stalled) return null;
  return (
    <div class="notice warning row stuck-jobs" role="status">
      <span class="grow">{action.error ? problemText(action.error) : data.failed ? t("stuck", { n: data.failed }) : t("stalled")}</span>
      {data.failed > 0 && <button name="retry-jobs" class="small" disabled={action.busy} onClick={() => action.run(() => api("POST /projects/{project}/jobs/retry", { project: project.id }).then(reload))}>{t("retry")}</button>}
    </div>
  );
}
