import "./learning.css";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Excerpt, Flag, Project, WaitingTerm } from "../api/types";
import { useAction, useLoad, usePaged } from "../shared/hooks";
import { formatTime, labelName, messages } from "../shared/i18n";
import { List, PagedList } from "../shared/List";
import { pagePath } from "../shared/names";
import { Await, Empty, ErrorNotice, Page } from "../shared/Page";
import { navigate } from "../shared/router";
import { useAsk } from "../shared/useAsk";

const t = messages({
  en: {
    title: "Learning", lead: "What reviewers add is proposed in the other records at once. These cases need a person.", learned: "See what was learned",
    flags: "Records to look at again", flagsLead: "A reviewer marked this string in one record, and it stands unmarked in a confirmed one. That record stays out of releases until it is reopened or the flag is dismissed.",
    record: "Record", occurrence: "Unmarked", releases: "Already released in", notReleased: "No release", release: "Release #{id}", commandLine: "command line",
    reopen: "Reopen and mark", dismiss: "Dismiss", dismissAll: "Dismiss for this string", noFlags: "No record is flagged",
    showDismissed: "Show dismissed flags", dismissed: "Dismissed flags", dismissedLead: "A manager dismissed these, or a reviewer saw and left them. One that is brought back keeps its record out of releases again.",
    restore: "Bring back", restoreAll: "Bring back for this string", noneDismissed: "No flag was dismissed",
    acceptTitle: "Leave “{term}” readable in every record?", acceptText: "You can remove it later from what was learned.",
    rejectTitle: "Reject “{term}”?", rejectText: "It is never proposed again. You can still add it to the protected terms by hand.",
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
    showDismissed: "「問題なし」にしたものを表示", dismissed: "「問題なし」にしたもの", dismissedLead: "管理者が「問題なし」にしたか、担当者が見たうえで残した箇所です。元に戻すと、そのレコードは再びリリースされなくなります。",
    restore: "元に戻す", restoreAll: "この語をすべて元に戻す", noneDismissed: "「問題なし」にしたものはありません",
    acceptTitle: "「{term}」をすべてのレコードで残しますか？", acceptText: "後から「学習した語」で削除できます。",
    rejectTitle: "「{term}」を却下しますか？", rejectText: "再び提案されることはありません。保護語の辞書に手で追加することはできます。",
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
      <AllFlags {...props} />
      <WaitingTerms {...props} />
    </Page>
  );
}

const Quote = ({ excerpt }: { excerpt: Excerpt }) => (
  <span class="learning-quote">{excerpt.before}<mark class={`label-${excerpt.label}`} title={labelName(excerpt.label)}>{excerpt.text}</mark>{excerpt.after}</span>
);

const RecordLink = ({ project, id }: { project: Project; id: number }) => <a href={pagePath(project, `review/${id}`)}>#{id}</a>;

/** The dismissed flags load only when asked for, since each excerpt is logged as seen. */
function AllFlags({ project, changed }: Props) {
  const [shown, setShown] = useState(false);
  const [moves, setMoves] = useState(0);
  const moved = () => {
    setMoves((n) => n + 1);
    changed();
  };
  return (
    <>
      <Flags project={project} changed={moved} moves={moves} dismissed={false} />
      <label class="check"><input type="checkbox" name="dismissed" checked={shown} onChange={() => setShown(!shown)} />{t("showDismissed")}</label>
      {shown && <Flags project={project} changed={moved} moves={moves} dismissed />}
    </>
  );
}

function Flags({ project, changed, moves, dismissed }: Props & { moves: number; dismissed: boolean }) {
  const paged = usePaged(async (after) => {
    const page = await api("GET /projects/{project}/flags", { project: project.id, after, dismissed });
    return { rows: page.flags, next: page.after };
  }, [project.attention, moves]);
  const action = useAction();
  const verb = dismissed ? "restore" : "dismiss";
  const move = (flag: Flag, everywhere: boolean) => action.run(async () => {
    await api(`POST /projects/{project}/flags/${verb}`, { project: project.id, body: { flag: flag.id, everywhere } });
    changed();
  });
  const reopen = ({ excerpt }: Flag) => action.run(async () => {
    await api("POST /projects/{project}/records/{record}/reopen", { project: project.id, record: excerpt.record });
    navigate(`/p/${project.id}/review/${excerpt.record}`);
  });
  return (
    <section class="stack section" id={dismissed ? "dismissed" : "flags"}>
      <div><h2>{t(dismissed ? "dismissed" : "flags")}</h2><p class="muted">{t(dismissed ? "dismissedLead" : "flagsLead")}</p></div>
      <ErrorNotice error={action.error} />
      <PagedList paged={paged} headings={[t("record"), t("occurrence"), t("releases"), ""]} empty={<Empty title={t(dismissed ? "noneDismissed" : "noFlags")} />}>
        {(flag) => (
          <tr key={flag.id}>
            <td class="fit"><RecordLink project={project} id={flag.excerpt.record} /></td>
            <td><Quote excerpt={flag.excerpt} /></td>
            <td class="fit">
              {flag.exports.length === 0 && <span class="muted">{t("notReleased")}</span>}
              {flag.exports.map(({ id, at, user }) => <div key={id}><b class="caution">{t("release", { id: String(id) })}</b><br /><small>{formatTime(at)} · {user || t("commandLine")}</small></div>)}
            </td>
            <td class="fit">
              {!dismissed && <button name="reopen" class="small primary" onClick={() => reopen(flag)}>{t("reopen")}</button>}{" "}
              <button name={verb} class="small" onClick={() => move(flag, false)}>{t(verb)}</button>{" "}
              <button name={`${verb}-all`} class="small quiet" onClick={() => move(flag, true)}>{t(`${verb}All`)}</button>
            </td>
          </tr>
        )}
      </PagedList>
    </section>
  );
}

function WaitingTerms({ project, changed }: Props) {
  const loaded = useLoad(() => api("GET /projects/{project}/lessons/waiting", { project: project.id }), [project.attention]);
  const [ask, question] = useAsk();
  const settle = ({ id, term }: WaitingTerm, verb: "accept" | "reject") => ask({ title: t(`${verb}Title`, { term }), text: t(`${verb}Text`), verb: t(verb), work: async () => {
    await api(`POST /projects/{project}/lessons/${verb === "accept" ? verb : "remove"}`, { project: project.id, body: { lesson: id } });
    loaded.reload();
    changed();
  } });
  const row = (term: WaitingTerm) => (
    <tr key={term.id}>
      <td class="learning-term"><b>{term.term}</b> <span class={`badge label-${term.label}`}>{labelName(term.label)}</span></td>
      <td>
        {term.risks.map((risk) => <div key={risk}>{t(risk, { n: term.records })}</div>)}
        {term.excerpts.map((excerpt) => <div key={excerpt.record} class="learning-example"><RecordLink project={project} id={excerpt.record} /> <Quote excerpt={excerpt} /></div>)}
      </td>
      <td class="fit">
        <button name="accept" class="small" onClick={() => settle(term, "accept")}>{t("accept")}</button>{" "}
        <button name="reject" class="small danger" onClick={() => settle(term, "reject")}>{t("reject")}</button>
      </td>
    </tr>
  );
  return (
    <section class="stack section" id="waiting">
      <div><h2>{t("terms")}</h2><p class="muted">{t("termsLead")}</p></div>
      {question}
      <Await loaded={loaded}>{(terms) => (terms.length ? <List headings={[t("term"), t("exposes"), ""]}>{terms.map(row)}</List> : <Empty title={t("noTerms")} />)}</Await>
    </section>
  );
}
