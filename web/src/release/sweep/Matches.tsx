import "./sweep.css";
import { useState } from "preact/hooks";
import { api } from "../../api/client";
import type { MatchGroup, Project, Sweep } from "../../api/types";
import { reopenMarked } from "../../review/reopenMarked";
import { useAction, usePaged } from "../../shared/hooks";
import { labelName } from "../../shared/i18n";
import { PagedList } from "../../shared/List";
import { pagePath } from "../../shared/names";
import { ErrorNotice } from "../../shared/Page";
import { navigate } from "../../shared/router";
import { t } from "./messages";

type SweepFigures = Sweep["figures"];
type Decision = MatchGroup["verdict"];
type Match = MatchGroup["examples"][number];

interface Props { project: Project; unreviewed: boolean; changed: () => void }

/** The matches of the last sweep, by string. changed is called after each decision. */
export function Matches(props: Props) {
  const [settled, setSettled] = useState(false);
  return (
    <section class="stack section sweep" id="sweep">
      <div class="row">
        <div class="grow"><h2>{t("title")}</h2><p class="muted">{t("lead")}</p></div>
        <button type="button" name="matches-view" class="small" onClick={() => setSettled(!settled)}>{t(settled ? "showOpen" : "showSettled")}</button>
      </div>
      <Groups key={`${props.project.id} ${props.unreviewed} ${settled}`} {...props} settled={settled} />
    </section>
  );
}

/** Adds a group's matches to the figures, or with a sign of -1 takes them out. */
function counted(figures: SweepFigures, group: MatchGroup, decision: Decision, sign: 1 | -1): SweepFigures {
  const open = decision === "none" ? group.decided : 0;
  const rest = decision === "cleared" ? "cleared" : "masked";
  return { ...figures, open: figures.open + sign * open, [rest]: figures[rest] + sign * (group.hits - open) };
}

async function reopen(project: Project, { excerpt, field, start, end }: Match): Promise<void> {
  await reopenMarked({ project: project.id, record: excerpt.record }, { field, start, end }, excerpt.label);
  navigate(`/p/${project.id}/review/${excerpt.record}`);
}

function Groups({ project, unreviewed, changed, settled }: Props & { settled: boolean }) {
  const [figures, setFigures] = useState<SweepFigures>();
  // A sweep reads the whole project, so a decision changes its row in place.
  const [given, setGiven] = useState<Record<string, Decision>>({});
  const paged = usePaged(async (after) => {
    const page = await api("GET /projects/{project}/sweep", { project: project.id, unreviewed, settled, after });
    setFigures(page.figures);
    return { rows: page.groups, next: page.after };
  }, []);
  const action = useAction();
  const decisionOf = (group: MatchGroup) => given[group.id] ?? group.verdict;
  const give = (group: MatchGroup, decision: Decision) => action.run(async () => {
    await api("POST /projects/{project}/sweep/verdict", { project: project.id, body: { groups: [group.id], verdict: decision } });
    setFigures((last) => last && counted(counted(last, group, decisionOf(group), -1), group, decision, 1));
    setGiven({ ...given, [group.id]: decision });
    changed();
  });
  const example = (match: Match, open: boolean) => (
    <div class="sweep-example" key={`${match.excerpt.record} ${match.field} ${match.start}`}>
      <a href={pagePath(project, `review/${match.excerpt.record}`)}>#{match.excerpt.record}</a>
      <span class="grow">{match.excerpt.before}<mark class={`label-${match.excerpt.label}`}>{match.excerpt.text}</mark>{match.excerpt.after}</span>
      {match.kept && <span class="badge">{t("kept")}</span>}
      {match.markable && open && <button type="button" name="reopen-match" class="small" onClick={() => action.run(() => reopen(project, match))}>{t("reopen")}</button>}
    </div>
  );
  const controls = (group: MatchGroup, decision: Decision) => {
    if (decision !== "none") return <><span class="badge">{t(decision)}</span> <button type="button" name="undo-matches" class="small" onClick={() => give(group, "none")}>{t("undo")}</button></>;
    return (
      <>
        {group.decided > 0
          ? <button type="button" name="mask-matches" class="small primary" title={t("maskHint")} onClick={() => give(group, "masked")}>{t("mask")}</button>
          : <span class="badge">{t("automatic")}</span>}{" "}
        <button type="button" name="clear-matches" class="small" title={t("clearHint")} onClick={() => give(group, "cleared")}>{t("clear")}</button>
      </>
    );
  };
  return (
    <>
      {figures && <p role="status" class={figures.open > 0 ? "caution" : undefined}>{t("figures", { ...figures })}</p>}
      <ErrorNotice error={action.error} />
      <PagedList paged={paged} headings={[t("string"), t("where"), ""]} empty={<p class="muted">{t(settled ? "noneSettled" : "noneOpen")}</p>}>
        {(group) => (
          <tr key={group.id}>
            <td class="sweep-string">
              <b>{group.text}</b> <span class={`badge label-${group.label}`}>{labelName(group.label)}</span>
              <div class="muted">{t("matches", { n: group.hits })}{group.label === "DATE" && ` · ${t("oneSubject")}`}</div>
            </td>
            <td>
              {group.examples.map((match) => example(match, decisionOf(group) === "none"))}
              {group.hits > group.examples.length && <div class="muted">{group.examples.length ? t("others", { n: group.hits - group.examples.length }) : t("outside")}</div>}
            </td>
            <td class="fit">{controls(group, decisionOf(group))}</td>
          </tr>
        )}
      </PagedList>
    </>
  );
}
