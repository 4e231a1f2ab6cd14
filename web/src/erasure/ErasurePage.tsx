import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Erasure, Project } from "../api/types";
import { Dialog, Field, Select, TextField } from "../shared/Form";
import { useAction } from "../shared/hooks";
import { messages } from "../shared/i18n";
import { List } from "../shared/List";
import { pagePath, recordCount } from "../shared/names";
import { ErrorNotice, Page } from "../shared/Page";
import { navigate } from "../shared/router";

const t = messages({
  en: {
    title: "Erase", lead: "Erased text leaves the database's files, the learned dictionaries and the model. It cannot be brought back.",
    people: "Subjects", by: "Find them by", subjects: "Their IDs", records: "The numbers of their records",
    list: "One on each line", listHint: "You can paste a column from a spreadsheet. All of a person's records are erased.", find: "Find…",
    confirm: "Erase {subjects} {subjects|person|people}?", found: "This erases {records} {records|record|records}, {reviewed} of them reviewed.",
    id: "ID", name: "Name", count: "Records", file: "First file",
    unfiled: "{n} of them {n|has|have} no ID, and {n|is|are} theirs by a name column or the file's name:",
    mentions: "Their name or ID also stands in {n} other {n|record|records}, which {n|stays|stay}:", also: "Erase this one too",
    termsAhead: "{terms} {terms|string|strings} that only they had {terms|leaves|leave} the dictionaries, lists and tables.",
    modelsAhead: "{models} trained {models|model is|models are} destroyed, and a new one is trained.",
    uploadsAhead: "{uploads} {uploads|file|files} waiting to be imported {uploads|is|are} discarded, since {uploads|it|they} may hold them too.",
    pause: "Saving pauses for everybody while the database is rewritten.",
    unknown: "Not in this project: {ids}", releases: "Files that have left are not reached. These releases hold some of the records: {ids}",
    notNumbers: "A record's number has digits only.", erase: "Erase", done: "Erased {subjects} {subjects|person|people} with {records} {records|record|records}.",
    terms: "{terms} {terms|string was|strings were} removed from dictionaries, lists and tables.", models: "{models} trained {models|model was|models were} destroyed.",
    unscrubbed: "A long read, such as a release, keeps a copy in the database's log. It goes within a minute of that read's end.",
    project: "The whole project", projectLead: "Its {n} {n|record|records}, reviews, dictionaries, tables, models and keys go. Its entries in the audit log, which hold no text, stay.",
    eraseProject: "Erase the project…", confirmProject: "Erase this project?", typeName: "Type its name, {name}",
  },
  ja: {
    title: "消去", lead: "消去した内容は、データベースのファイル、学習した辞書、モデルからも取り除かれます。元には戻せません。",
    people: "対象者の消去", by: "指定の方法", subjects: "患者ID・顧客IDで指定", records: "レコード番号で指定",
    list: "1行に1件", listHint: "表計算ソフトの列をそのまま貼り付けられます。その人のレコードはすべて消去されます。", find: "対象を確認…",
    confirm: "{subjects}人分を消去しますか？", found: "{records}件のレコード（うち確認作業済み {reviewed}件）を消去します。",
    id: "ID", name: "氏名", count: "レコード数", file: "最初のファイル",
    unfiled: "このうち{n}件にはIDがありませんが、氏名の列かファイル名から本人のものと判断しました。",
    mentions: "次の{n}件のレコードにも氏名かIDが書かれていますが、消去せずに残ります。", also: "これも消去する",
    termsAhead: "この人にだけ現れる{terms}件の文字列を、辞書・リスト・置換表から削除します。",
    modelsAhead: "学習済みのモデルを{models}件破棄し、学習し直します。",
    uploadsAhead: "取り込み待ちのファイル{uploads}個は、この人を含むおそれがあるため破棄します。",
    pause: "データベースを書き直す間、全員の保存が一時的に待たされます。",
    unknown: "このプロジェクトにないID：{ids}", releases: "リリース済みのファイルは消去できません。対象のレコードを含むリリース：{ids}",
    notNumbers: "レコード番号は数字で入力してください。", erase: "消去する", done: "{subjects}人分、{records}件のレコードを消去しました。",
    terms: "辞書・リスト・置換表から {terms}件の文字列を削除しました。", models: "学習済みのモデルを {models}件破棄しました。",
    unscrubbed: "リリースなどの長い読み取りが続いているため、データベースのログに写しが残っています。終了後1分以内に消えます。",
    project: "プロジェクト全体の消去", projectLead: "{n}件のレコードと、確認結果・辞書・置換表・モデル・鍵をすべて消去します。本文を含まない監査ログだけが残ります。",
    eraseProject: "プロジェクトを消去…", confirmProject: "このプロジェクトを消去しますか？", typeName: "確認のため、プロジェクト名「{name}」を入力してください",
  },
});

export function ErasurePage({ project, changed }: { project: Project; changed: () => void }) {
  return (
    <Page title={t("title")} lead={t("lead")}>
      <Subjects project={project} changed={changed} />
      <WholeProject project={project} />
    </Page>
  );
}

function Subjects({ project, changed }: { project: Project; changed: () => void }) {
  const [by, setBy] = useState<"subjects" | "records">("subjects");
  const [typed, setTyped] = useState("");
  const [found, setFound] = useState<Erasure>();
  const [done, setDone] = useState<Erasure>();
  const action = useAction();
  const lines = typed.split("\n").map((line) => line.trim()).filter(Boolean);
  const numbers = lines.map((line) => Number(line.normalize("NFKC").replace(/^#/, "")));
  const badNumbers = by === "records" && !numbers.every(Number.isInteger);
  // Records without a subject that mention the people, and that the user takes for theirs.
  const [also, setAlso] = useState<number[]>([]);
  const send = (dryRun: boolean, more: number[]) =>
    api("POST /projects/{project}/erase-subjects", { project: project.id, body: { subjects: by === "subjects" ? lines : [], records: by === "records" ? [...numbers, ...more] : more, dryRun } });
  const find = async (more: number[] = []) => {
    setDone(undefined);
    setFound(await send(true, more));
    setAlso(more);
  };
  const erase = async () => {
    setDone(await send(false, also));
    setTyped("");
    changed();
  };
  const unknown = found?.unknown.length ? <p class="notice warning">{t("unknown", { ids: found.unknown.map((place) => lines[place - 1]).join(", ") })}</p> : null;
  return (
    <section class="card stack">
      <h2>{t("people")}</h2>
      <form class="stack" onSubmit={action.submit(() => find())}>
        <div class="row"><Select name="by" label={t("by")} value={by} options={["subjects", "records"]} text={t} set={setBy} /></div>
        <Field label={t("list")} hint={badNumbers ? t("notNumbers") : t("listHint")}>
          <textarea name="ids" rows={4} required value={typed} onInput={(event) => { setTyped(event.currentTarget.value); setFound(undefined); }} />
        </Field>
        <ErrorNotice error={action.error} />
        {!found?.records && unknown}
        {done && <Outcome project={project} done={done} />}
        <div class="row"><button type="submit" name="find" disabled={action.busy || !lines.length || badNumbers}>{t("find")}</button></div>
      </form>
      {!!found?.records && (
        <Dialog title={t("confirm", { subjects: found.subjects })} verb={t("erase")} danger submit={erase} close={() => setFound(undefined)}>
          <div class="scrolls">
            <List headings={[t("id"), t("name"), t("count"), t("file")]}>
              {found.people.map((person) => <tr><td>{person.id}</td><td><b>{person.names.join(" / ")}</b></td><td>{person.records}</td><td>{person.file}</td></tr>)}
            </List>
          </div>
          <p>{t("found", { records: found.records, reviewed: found.reviewed })}</p>
          <RecordLinks project={project} name="unfiled" records={found.unfiled} />
          <RecordLinks project={project} name="mentions" records={found.mentions} take={(record) => action.run(() => find([...also, record]))} />
          <p class="muted">{(["terms", "models", "uploads"] as const).map((name) => found[name] > 0 && `${t(`${name}Ahead`, { [name]: found[name] })} `)}{t("pause")}</p>
          {unknown}
          {found.releases.length > 0 && <p class="notice warning">{t("releases", { ids: found.releases.join(", ") })}</p>}
        </Dialog>
      )}
    </section>
  );
}

function RecordLinks({ project, name, records, take }: { project: Project; name: "unfiled" | "mentions"; records: Erasure["mentions"]; take?: (record: number) => void }) {
  if (!records.count) return null;
  return (
    <div id={name}>
      <p>{t(name, { n: records.count })}</p>
      <ul class="scrolls">
        {records.first.map(({ record, file, subject }) => (
          <li key={record}>
            <a href={pagePath(project, `review/${record}`)} target="_blank">#{record}</a> {file}{" "}
            {take && !subject && <button type="button" name="also" class="small danger" onClick={() => take(record)}>{t("also")}</button>}
          </li>
        ))}
      </ul>
    </div>
  );
}

const Outcome = ({ project, done }: { project: Project; done: Erasure }) => (
  <div class={done.scrubbed ? "notice ok" : "notice warning"} role="status">
    <p>{t("done", { subjects: done.subjects, records: done.records })}</p>
    {(["terms", "models"] as const).map((name) => done[name] > 0 && <p key={name}>{t(name, { [name]: done[name] })}</p>)}
    <RecordLinks project={project} name="mentions" records={done.mentions} />
    {!done.scrubbed && <p>{t("unscrubbed")}</p>}
  </div>
);

function WholeProject({ project }: { project: Project }) {
  const [name, setName] = useState<string>();
  const erase = async () => {
    const { scrubbed } = await api("POST /projects/{project}/erase", { project: project.id, body: { name: (name ?? "").trim() } });
    if (!scrubbed) alert(t("unscrubbed"));
    navigate("/");
  };
  return (
    <section class="card stack">
      <h2>{t("project")}</h2>
      <p class="muted">{t("projectLead", { n: recordCount(project) })}</p>
      <div class="row"><button name="erase-project" class="danger" onClick={() => setName("")}>{t("eraseProject")}</button></div>
      {name !== undefined && (
        <Dialog title={t("confirmProject")} verb={t("erase")} danger submit={erase} close={() => setName(undefined)}>
          <TextField name="name" label={t("typeName", { name: project.name })} value={name} set={setName} autofocus />
        </Dialog>
      )}
    </section>
  );
}
