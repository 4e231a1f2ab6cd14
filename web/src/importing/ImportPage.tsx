import "./importing.css";
import "./problems";
import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Import, Project } from "../api/types";
import { Dialog } from "../shared/Form";
import { useLoad } from "../shared/hooks";
import { causeText, formatNumber, formatTime, messages } from "../shared/i18n";
import { List } from "../shared/List";
import { pagePath } from "../shared/names";
import { Await, Page } from "../shared/Page";
import { Progress } from "../shared/Progress";
import { ProjectColumns } from "./Columns";
import { Gaps } from "./Gaps";
import { NewImport } from "./NewImport";

const t = messages({
  en: {
    title: "Import", lead: "Review can start while a large import is still being read.", review: "Start reviewing",
    history: "History", when: "When", files: "Files", added: "Added", present: "Already here", state: "State",
    reading: "Reading", interrupted: "Interrupted", done: "Done", failed: "Failed", partial: "Partly imported", commandLine: "Command line",
    others: "and {n} more", changed: "{n} {n|record was|records were} not taken: the project has the same key with other content.",
    checking: "Checking the files. You may close this page.", storing: "{read} of {n} records. You may close this page.",
    leftOut: "{n} {n|file was|files were} left out",
    resume: "Import the same files again to go on where this stopped.",
    undo: "Undo", undoTitle: "Undo this import?", undoText: "{n} {n|record|records} will be deleted from the project.",
    undoStaying: "{n} {n|stays|stay}, since another import has {n|it|them} too.", undoModels: "{n} trained {n|model|models} may have learned from them, and will be destroyed.",
    discard: "Discard the review work on {n} of them, for good", undoVerb: "Delete the records",
  },
  ja: {
    title: "取り込み", lead: "大きなファイルの読み込み中でも、確認を始められます。", review: "確認を始める",
    history: "履歴", when: "日時", files: "ファイル", added: "追加", present: "取り込み済み", state: "状態",
    reading: "読み込み中", interrupted: "中断", done: "完了", failed: "失敗", partial: "一部を除き完了", commandLine: "コマンドライン",
    others: "ほか{n}個", changed: "{n}件は、同じキーで内容の異なるレコードがあるため取り込んでいません。",
    checking: "ファイルを検査しています。このページは閉じても構いません。", storing: "{n}件中{read}件。このページは閉じても構いません。",
    leftOut: "{n}個のファイルを取り込めませんでした",
    resume: "同じファイルをもう一度取り込むと、続きから再開します。",
    undo: "取り消す", undoTitle: "この取り込みを取り消しますか？", undoText: "{n}件のレコードをプロジェクトから削除します。",
    undoStaying: "{n}件はほかの取り込みにも含まれるため残ります。", undoModels: "これらのレコードで学習した可能性のあるモデルを{n}件破棄します。",
    discard: "{n}件の確認結果も破棄する（元に戻せません）", undoVerb: "レコードを削除",
  },
});

const badges: Record<Import["state"] | "partial", string> = { partial: "state-held", reading: "state-pending", interrupted: "state-held", done: "state-confirmed", failed: "state-failed" };
const namesShown = 3;

export function ImportPage({ project, changed }: { project: Project; changed: () => void }) {
  const imports = useLoad((options) => api("GET /projects/{project}/imports", { project: project.id }, options), [], (list) => list.some((each) => each.state === "reading") && 700);
  // Columns and counts follow the imports' steps, not each record: loading them keeps a sign-in alive.
  const steps = imports.data?.map((each) => [each.id, each.state, each.added > 0]).join();
  const columns = useLoad(() => api("GET /projects/{project}/columns", { project: project.id }), [steps]);
  useEffect(changed, [steps]);
  const [undoing, setUndoing] = useState<Import>();

  return (
    <Page title={t("title")} lead={t("lead")} actions={project.counts.pending > 0 && <a class="button primary" href={pagePath(project, "review")}>{t("review")}</a>}>
      <NewImport project={project} started={imports.reload} />
      <Await loaded={imports}>
        {(list) => list.length > 0 && (
          <section class="stack section" id="imports">
            <h2>{t("history")}</h2>
            <Progress project={project} />
            <List headings={[t("when"), t("files"), t("added"), t("present"), t("state"), ""]}>
              {list.map((each) => <ImportRow key={each.id} entry={each} undo={() => setUndoing(each)} />)}
            </List>
          </section>
        )}
      </Await>
      <ProjectColumns project={project} columns={columns} changed={() => [columns.reload, changed].forEach((reload) => reload())} />
      {undoing && <Undo project={project} entry={undoing} done={imports.reload} close={() => setUndoing(undefined)} />}
    </Page>
  );
}

/** The server calls an import failed if it left out any file, and done if it left out only records. */
function outcomeOf({ state, added, present, changed, files }: Import) {
  if (state === "failed") return added + present + changed > 0 ? "partial" : state;
  return state === "done" && (changed > 0 || files.some((file) => file.gaps?.unreadable)) ? "partial" : state;
}

function Reading({ entry: { added, present, changed, expected } }: { entry: Import }) {
  const read = added + present + changed;
  return (
    <label class="import-progress">
      {expected ? t("storing", { read, n: expected }) : t("checking")}
      {expected ? <progress key="storing" max={expected} value={read} /> : <progress key="checking" />}
    </label>
  );
}

function ImportRow({ entry, undo }: { entry: Import; undo: () => void }) {
  const failed = entry.files.filter((file) => file.error);
  const named = entry.files.filter((file) => !file.error).slice(0, namesShown);
  const others = entry.fileCount - failed.length - named.length;
  return (
    <tr>
      <td class="fit">{formatTime(entry.createdAt)}<small class="clip muted">{entry.user || t("commandLine")}</small></td>
      <td class="wide">
        <span class="clip">{named.map((file) => file.name).join(", ")} {others > 0 && <span class="muted">{t("others", { n: others })}</span>}</span>
        {entry.state === "reading" && <Reading entry={entry} />}
        {failed.length > 0 && (
          <details open={failed.length <= namesShown}>
            <summary class="danger">{t("leftOut", { n: failed.length })}</summary>
            {failed.map((file) => <p class="danger">{file.name}: {file.cause && causeText(file.cause)}</p>)}
          </details>
        )}
        {entry.files.map((file) => <Gaps file={file} />)}
        {entry.changed > 0 && <p class="caution">{t("changed", { n: entry.changed })}</p>}
        {entry.state === "interrupted" && <p class="caution">{t("resume")}</p>}
      </td>
      <td class="fit">{formatNumber(entry.added)}</td>
      <td class="fit">{formatNumber(entry.present)}</td>
      <td class="fit"><span class={`badge ${badges[outcomeOf(entry)]}`}>{t(outcomeOf(entry))}</span></td>
      <td class="fit"><button name="undo" class="quiet small danger" onClick={undo}>{t("undo")}</button></td>
    </tr>
  );
}

function Undo({ project, entry, done, close }: { project: Project; entry: Import; done: () => void; close: () => void }) {
  const loss = useLoad(() => api("GET /projects/{project}/imports/{import}/undo", { project: project.id, import: entry.id }), []);
  const undo = async () => {
    try {
      await api("DELETE /projects/{project}/imports/{import}", { project: project.id, import: entry.id, discardReviews: !!loss.data?.reviewed });
    } catch (error) {
      loss.reload(); // Somebody may have begun to review meanwhile.
      throw error;
    }
    done();
  };
  return (
    <Dialog title={t("undoTitle")} verb={t("undoVerb")} danger waiting={!loss.data} submit={undo} close={close}>
      <Await loaded={loss}>
        {({ records, reviewed, models, staying }) => (
          <>
            <p>{t("undoText", { n: records })} {staying > 0 && t("undoStaying", { n: staying })}</p>
            {models > 0 && <p class="notice warning">{t("undoModels", { n: models })}</p>}
            {reviewed > 0 && <label class="check"><input type="checkbox" name="discard" required />{t("discard", { n: reviewed })}</label>}
          </>
        )}
      </Await>
    </Dialog>
  );
}
