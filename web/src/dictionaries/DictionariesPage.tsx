import { useState } from "preact/hooks";
import { api, download } from "../api/client";
import type { Label, Project, Term } from "../api/types";
import { Dialog, FileButton, Select } from "../shared/Form";
import { useAction, usePaged, useSettled } from "../shared/hooks";
import { labelName, messages } from "../shared/i18n";
import { PagedList } from "../shared/List";
import { hasRole, identifierLabels, pagePath, protectedLabels } from "../shared/names";
import { Empty, ErrorNotice, Page } from "../shared/Page";
import { Unsaved } from "../shared/Unsaved";
import { Learned } from "./Learned";
import { TermImport, TermImports } from "./TermImport";

const t = messages({
  en: {
    title: "Dictionaries", lead: "A change reaches every record that no reviewer has opened yet.",
    protected: "Protected terms", identifiers: "Identifiers", learned: "Learned",
    learnedLead: "What reviewers added to confirmed records. A protected term that you remove is not learned again.",
    protectedLead: "Words that must survive although they look like a name: drugs, diseases, tests, regimens and outcomes.",
    identifiersLead: "Words that are proposed wherever they occur: staff, nearby clinics, local place names.",
    search: "Search the terms", terms: "{n} {n|term|terms}", label: "Label", newTerm: "New term", add: "Add", remove: "Remove", putBack: "Put it back",
    added: "Added “{term}”.", removed: "Removed “{term}”.", undone: "The import was undone.",
    removeTitle: "Remove “{term}”?", protectedGoes: "It may then be taken for a name, and replaced.", identifiersGoes: "It is no longer proposed wherever it occurs, so records that nobody has opened may leave it readable.",
    import: "Import a file", export: "Export as CSV",
    none: "No terms of your own yet", noneHint: "The built-in word lists apply in any case.", noMatch: "Nothing found",
  },
  ja: {
    title: "辞書", lead: "変更は、まだ誰も開いていないすべてのレコードに反映されます。",
    protected: "保護辞書", identifiers: "識別子辞書", learned: "学習した語",
    learnedLead: "確定したレコードで確認担当者が追加した語。削除した保護語は再び学習されません。",
    protectedLead: "人名などに似ていても残すべき語：薬剤、病名、検査、レジメン、治療結果。",
    identifiersLead: "どこに現れても候補にする語：職員の氏名、近隣の施設、地元の地名など。",
    search: "語を検索", terms: "{n}語", label: "ラベル", newTerm: "追加する語", add: "追加", remove: "削除", putBack: "元に戻す",
    added: "「{term}」を追加しました。", removed: "「{term}」を削除しました。", undone: "取り込みを取り消しました。",
    removeTitle: "「{term}」を削除しますか？", protectedGoes: "削除すると、人名などとみなされて置き換えられることがあります。", identifiersGoes: "削除すると必ず候補になるとは限らず、まだ誰も開いていないレコードでは読める状態で残ることがあります。",
    import: "ファイルから取り込む", export: "CSV で書き出す",
    none: "独自の語はまだありません", noneHint: "組み込みの語彙リストは常に使われます。", noMatch: "見つかりませんでした",
  },
});

const dictionaries = {
  protected: { labels: protectedLabels, usual: "DISEASE" },
  identifiers: { labels: identifierLabels, usual: "NAME" },
} as const;
type Kind = keyof typeof dictionaries;

export function DictionariesPage({ project, which }: { project: Project; which?: string }) {
  const kind = which === "identifiers" || which === "learned" ? which : "protected";
  const tab = (target: typeof kind) => <a href={pagePath(project, `dictionaries/${target}`)} aria-current={target === kind ? "page" : undefined}>{t(target)}</a>;
  return (
    <Page title={t("title")} lead={t("lead")}>
      <div class="row">
        <nav class="tabs">{tab("protected")}{tab("identifiers")}{tab("learned")}</nav>
        <p class="muted grow beside-tabs">{t(`${kind}Lead`)}</p>
      </div>
      {kind === "learned" ? <Learned project={project} /> : <Dictionary key={kind} project={project} kind={kind} />}
    </Page>
  );
}

function Dictionary({ project, kind }: { project: Project; kind: Kind }) {
  const ids = { project: project.id, dictionary: kind };
  const { labels, usual } = dictionaries[kind];
  const manages = hasRole(project, "manager");
  const [typed, setTyped] = useState("");
  const query = useSettled(typed.trim());
  const [total, setTotal] = useState(0);
  const paged = usePaged(async (after) => {
    const page = await api("POST /projects/{project}/dictionaries/{dictionary}/search", { ...ids, body: { query, after } });
    setTotal(page.total);
    return { rows: page.terms, next: page.after };
  }, [query]);

  const [term, setTerm] = useState("");
  const [label, setLabel] = useState<Label>(usual);
  const [file, setFile] = useState<File>();
  const [removing, setRemoving] = useState<Term>();
  const [outcome, setOutcome] = useState<{ text: string; removed?: Term }>();
  const [revision, setRevision] = useState(0);
  const action = useAction();
  const report = (text: string, removed?: Term) => {
    setOutcome({ text, removed });
    setRevision(revision + 1);
    paged.reload();
  };
  const add = async (entry: Omit<Term, "id">) => {
    await api("POST /projects/{project}/dictionaries/{dictionary}/terms", { ...ids, body: { term: entry.term, label: entry.label } });
    report(t("added", { term: entry.term }));
  };
  const remove = async (entry: Term) => {
    await api("DELETE /projects/{project}/dictionaries/{dictionary}/terms/{term}", { ...ids, term: entry.id });
    report(t("removed", { term: entry.term }), entry);
  };

  const removed = outcome?.removed;
  return (
    <>
      <div class="row">
        {manages && (
          <form class="row" onSubmit={action.submit(() => add({ term, label }).then(() => setTerm("")))}>
            <input name="term" required autocomplete="off" aria-label={t("newTerm")} placeholder={t("newTerm")} value={term} onInput={(event) => setTerm(event.currentTarget.value)} />
            <Select<Label> name="label" label={t("label")} value={label} options={labels} text={labelName} set={setLabel} />
            <button type="submit" class="primary">{t("add")}</button>
          </form>
        )}
        <input type="search" name="query" class="search" autocomplete="off" aria-label={t("search")} placeholder={t("search")} value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />
        {manages && <FileButton take={([picked]) => setFile(picked)}>{t("import")}</FileButton>}
        {manages && <button name="export" onClick={() => action.run(() => download("GET /projects/{project}/dictionaries/{dictionary}/export", { ...ids }))}>{t("export")}</button>}
      </div>
      <ErrorNotice error={action.error} />
      {outcome && !action.error && (
        <div class="notice ok row" role="status">
          <span class="grow">{outcome.text}</span>
          {removed && <button name="put-back" class="small" onClick={() => action.run(() => add(removed))}>{t("putBack")}</button>}
        </div>
      )}
      {manages && <TermImports ids={ids} revision={revision} undone={() => report(t("undone"))} />}
      <PagedList paged={paged} headings={[t("terms", { n: total }), t("label"), ""]} empty={query ? <Empty title={t("noMatch")} /> : <Empty title={t("none")}><p>{t("noneHint")}</p></Empty>}>
        {(entry) => (
          <tr key={entry.id}>
            <td class="wide">{entry.term}</td>
            <td class="fit"><span class={`badge label-${entry.label}`}>{labelName(entry.label)}</span></td>
            <td class="fit">{manages && <button name="remove" class="quiet small danger" onClick={() => setRemoving(entry)}>{t("remove")}</button>}</td>
          </tr>
        )}
      </PagedList>
      {term && <Unsaved />}
      {removing && (
        <Dialog title={t("removeTitle", { term: removing.term })} verb={t("remove")} danger submit={() => remove(removing)} close={() => setRemoving(undefined)}>
          <p>{t(`${kind}Goes`)}</p>
        </Dialog>
      )}
      {file && <TermImport file={file} ids={ids} labels={labels} usual={usual} done={report} close={() => setFile(undefined)} />}
    </>
  );
}
