import "./learning.css";
import { api } from "../api/client";
import type { Excerpt, Flag, Project, WaitingTerm } from "../api/types";
import { useAction, useLoad, usePaged } from "../shared/hooks";
import { formatTime, labelName, messages } from "../shared/i18n";
import { List, PagedList } from "../shared/List";
import { pagePath } from "../shared/names";
import { Await, Empty, ErrorNotice, Page } from "../shared/Page";
import { navigate } from "../shared/router";

const t = messages({
  en: {
    title: "Learning", lead: "What reviewers add is proposed in the other records at once. These cases need a person.", learned: "See what was learned",
    flags: "Records to look at again", flagsLead: "A reviewer marked this string in one record, and it stands unmarked in a confirmed one. That record stays out of releases until it is reopened or the flag is dismissed.",
    record: "Record", occurrence: "Unmarked", releases: "Already released in", notReleased: "No release", release: "Release #{id}", commandLine: "command line",
    reopen: "Reopen and mark", dismiss: "Dismiss", dismissAll: "Dismiss for this string", noFlags: "No record is flagged",
    terms: "Protected terms that wait", termsLead: "Once accepted, a term stays readable in every record. These could leave a name, address or facility readable too. A rejected term is not proposed again.",
    term: "Term", exposes: "What it would expose", accept: "Accept", reject: "Reject", noTerms: "No term waits",
    records: "It covers a name, address or facility in {n} {n|record|records}.", subjects: "It overlaps a known name, address or facility of a subject.",
    dictionary: "It overlaps an entry of the identifier dictionary, or a learned one.", name: "It is or contains a listed name, which later imports could hold.",
  },
  ja: {
    title: "学習", lead: "確認担当者が追加した語は、すぐにほかのレコードの候補になります。ここには人の判断が必要なものが並びます。", learned: "学習した語を見る",
    flags: "再確認が必要なレコード", flagsLead: "あるレコードで追加された語が、確定済みのレコードに印のないまま残っています。確認をやり直すか「問題なし」にするまで、そのレコードはリリースされません。",
    record: "レコード", occurrence: "印のない箇所", releases: "リリース済み", notReleased: "なし", release: "リリース #{id}", commandLine: "コマンドライン",
    reopen: "印を付けて再確認", dismiss: "問題なし", dismissAll: "この語はすべて問題なし", noFlags: "再確認が必要なレコードはありません",
    terms: "承認待ちの保護語", termsLead: "承認した語は、すべてのレコードで置き換えずに残ります。次の語は、氏名・住所・施設名まで残してしまうおそれがあります。却下した語は再び提案されません。",
    term: "語", exposes: "残ってしまうもの", accept: "承認", reject: "却下", noTerms: "承認待ちの語はありません",
    records: "{n}件のレコードで、氏名・住所・施設名に重なります。", subjects: "対象者の氏名・住所・施設名と重なります。",
    dictionary: "識別子辞書の語、または学習した語と重なります。", name: "人名として登録された語を含み、今後取り込むレコードに現れるおそれがあります。",
  },
});

interface Props { project: Project; changed: () => void }

export function LearningPage(props: Props) {
  return (
    <Page title={t("title")} lead={t("lead")} actions={<a class="button" href={pagePath(props.project, "dictionaries/learned")}>{t("learned")}</a>}>
      <Flags {...props} />
      <WaitingTerms {...props} />
    </Page>
  );
}

const Quote = ({ excerpt }: { excerpt: Excerpt }) => (
  <span class="learning-quote">{excerpt.before}<mark class={`label-${excerpt.label}`} title={labelName(excerpt.label)}>{excerpt.text}</mark>{excerpt.after}</span>
);

const RecordLink = ({ project, id }: { project: Project; id: number }) => <a href={pagePath(project, `review/${id}`)}>#{id}</a>;

function Flags({ project, changed }: Props) {
  const paged = usePaged(async (after) => {
    const page = await api("GET /projects/{project}/flags", { project: project.id, after });
    return { rows: page.flags, next: page.after };
  }, [project.attention]);
  const action = useAction();
  const dismiss = (flag: Flag, everywhere: boolean) => action.run(async () => {
    await api("POST /projects/{project}/flags/dismiss", { project: project.id, body: { flag: flag.id, everywhere } });
    paged.reload();
    changed();
  });
  const reopen = ({ excerpt }: Flag) => action.run(async () => {
    await api("POST /projects/{project}/records/{record}/reopen", { project: project.id, record: excerpt.record });
    navigate(`/p/${project.id}/review/${excerpt.record}`);
  });
  return (
    <section class="stack section" id="flags">
      <div><h2>{t("flags")}</h2><p class="muted">{t("flagsLead")}</p></div>
      <ErrorNotice error={action.error} />
      <PagedList paged={paged} headings={[t("record"), t("occurrence"), t("releases"), ""]} empty={<Empty title={t("noFlags")} />}>
        {(flag) => (
          <tr key={flag.id}>
            <td class="fit"><RecordLink project={project} id={flag.excerpt.record} /></td>
            <td><Quote excerpt={flag.excerpt} /></td>
            <td class="fit">
              {flag.exports.length === 0 && <span class="muted">{t("notReleased")}</span>}
              {flag.exports.map(({ id, at, user }) => <div key={id}><b class="caution">{t("release", { id: String(id) })}</b><br /><small>{formatTime(at)} · {user || t("commandLine")}</small></div>)}
            </td>
            <td class="fit">
              <button name="reopen" class="small primary" onClick={() => reopen(flag)}>{t("reopen")}</button>{" "}
              <button name="dismiss" class="small" onClick={() => dismiss(flag, false)}>{t("dismiss")}</button>{" "}
              <button name="dismiss-all" class="small quiet" onClick={() => dismiss(flag, true)}>{t("dismissAll")}</button>
            </td>
          </tr>
        )}
      </PagedList>
    </section>
  );
}

function WaitingTerms({ project, changed }: Props) {
  const loaded = useLoad(() => api("GET /projects/{project}/lessons/waiting", { project: project.id }), [project.attention]);
  const action = useAction();
  const settle = (term: WaitingTerm, verb: "accept" | "remove") => action.run(async () => {
    await api(`POST /projects/{project}/lessons/${verb}`, { project: project.id, body: { lesson: term.id } });
    loaded.reload();
    changed();
  });
  const row = (term: WaitingTerm) => (
    <tr key={term.id}>
      <td class="learning-term"><b>{term.term}</b> <span class={`badge label-${term.label}`}>{labelName(term.label)}</span></td>
      <td>
        {term.risks.map((risk) => <div key={risk}>{t(risk, { n: term.records })}</div>)}
        {term.excerpts.map((excerpt) => <div key={excerpt.record} class="learning-example"><RecordLink project={project} id={excerpt.record} /> <Quote excerpt={excerpt} /></div>)}
      </td>
      <td class="fit">
        <button name="accept" class="small" onClick={() => settle(term, "accept")}>{t("accept")}</button>{" "}
        <button name="reject" class="small danger" onClick={() => settle(term, "remove")}>{t("reject")}</button>
      </td>
    </tr>
  );
  return (
    <section class="stack section" id="waiting">
      <div><h2>{t("terms")}</h2><p class="muted">{t("termsLead")}</p></div>
      <ErrorNotice error={action.error} />
      <Await loaded={loaded}>{(terms) => (terms.length ? <List headings={[t("term"), t("exposes"), ""]}>{terms.map(row)}</List> : <Empty title={t("noTerms")} />)}</Await>
    </section>
  );
}
