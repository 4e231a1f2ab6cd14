import type { Task } from "../api/types";
import { messages } from "../shared/i18n";

const t = messages({
  en: {
    waiting: "Waiting to start", gathering: "Gathering the known identifiers", searching: "Searching the records", checking: "Checking the result", writing: "Writing the files",
    count: "{done} of {total}", leave: "You can close this page. The work goes on, and its result will be here.",
  },
  ja: {
    waiting: "開始を待っています", gathering: "わかっている識別子を集めています", searching: "レコードを調べています", checking: "結果を点検しています", writing: "ファイルを作成しています",
    count: "{total}件中 {done}件", leave: "このページを閉じても処理は続きます。結果はここに表示されます。",
  },
});

export const isUnderWay = (task?: Task): boolean => task?.state === "waiting" || task?.state === "running";

/** Asks often until a task has taken long enough to report a stage. */
export const taskPollMs = (task: Task): number => (task.stage ? 1000 : 250);

export function TaskProgress({ task: { stage, done, total } }: { task: Task }) {
  const name = t(stage || "waiting");
  return (
    <div class="task-progress">
      <p>{name} {total > 0 && <b>{t("count", { done, total })}</b>}</p>
      {total ? <progress key="counted" aria-label={name} max={total} value={done} /> : <progress key="busy" aria-label={name} />}
      <small class="muted">{t("leave")}</small>
    </div>
  );
}
