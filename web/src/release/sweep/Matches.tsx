import "./sweep.css";
import { useState } from "preact/hooks";
import { api } from "../../api/client";
import type { MatchGroup, Project } from "../../api/types";
import { reopenMarked } from "../../review/reopenMarked";
import { useAction, usePaged } from "../../shared/hooks";
import { causeText, formatTime, labelName } from "../../shared/i18n";
import { PagedList } from "../../shared/List";
import { pagePath } from "../../shared/names";
import { Await, ErrorNotice } from "../../shared/Page";
import { navigate } from "../../shared/router";
import { isUnderWay, TaskProgress } from "../TaskProgress";
import { t } from "./messages";
import type { Sweeping } from "./useSweep";

type Decision = MatchGroup["verdict"];
type Match = MatchGroup["examples"][number];

interface Props { project: Project; unreviewed: boolean; sweep: Sweeping; changed: () => void }

/** The matches of the last sweep, by string. changed is called after each decision. */
export function Matches(props: Props) {
  const { sweep, unreviewed } = props;
  const [settled, setSettled] = useState(false);
  return (
    <section class="stack section sweep" id="sweep" tabIndex={-1}>
      <div class="row">
        <div class="grow"><h2>{t("title")}</h2><p class="muted">{t("lead")}</p></div>
        <button type="button" name="matches-view" class="small" onClick={() => setSettled(!settled)}>{t(settled ? "showOpen" : "showSettled")}</button>
      </div>
      <Await loaded={sweep}>
        {(state) => (
          <>
            {isUnderWay(state.task) ? <TaskProgress task={state.task} /> : !state.current && (
              <div class="notice warning row" id="sweep-outdated">
                <span class="grow">{state.task.cause ? causeText(state.task.cause) : t(state.at ? "outdated" : "never")}</span>
                <button type="button" name="sweep-again" class="small" onClick={sweep.renew}>{t("again")}</button>
              </div>
            )}
            {state.at > 0 && (
              <>
                <p role="status" class={state.figures.open > 0 ? "caution" : undefined}>
                  {state.current ? t("figures", { ...state.figures }) : t("oldFigures", { at: formatTime(state.at) })}
                </p>
                <Groups key={`${unreviewed} ${settled} ${state.at}`} {...props} settled={settled} current={state.current} />
              </>
            )}
          </>
        )}
      </Await>
    </section>
  );
}

/** Reopens a match's record with all its open matches marked, those on other strings too. */
async function reopen(project: Project, { excerpt, field, start, end }: Match, unreviewed: boolean): Promise<void> {
  const ids = { project: project.id, record: excerpt.record };
  await reopenMarked(ids, { field, start, end }, excerpt.label, await api("GET /projects/{project}/sweep/stored/{record}", { ...ids, unreviewed }));
  navigate(`/p/${project.id}/review/${excerpt.record}`);
}

function Groups({ project, unreviewed, sweep, changed, settled, current }: Props & { settled: boolean; current: boolean }) {
  // A decision changes its row in place, so that no other slides under the pointer.
  const [given, setGiven] = useState<Record<string, Decision>>({});
  const paged = usePaged(async (after) => {
    const page = await api("GET /projects/{project}/sweep/stored", { project: project.id, unreviewed, settled, after });
    return { rows: page.groups, next: page.after };
  }, []);
  const action = useAction();
  const decisionOf = (group: MatchGroup) => given[group.id] ?? group.verdict;
  const give = (group: MatchGroup, decision: Decision) => action.run(async () => {
    await api("POST /projects/{project}/sweep/verdict", { project: project.id, body: { groups: [group.id], verdict: decision } });
    setGiven({ ...given, [group.id]: decision });
    sweep.reload();
    changed();
  });
  const example = (match: Match, open: boolean) => (
    <div class="sweep-example" key={`${match.excerpt.record} ${match.field} ${match.start}`}>
      <a href={pagePath(project, `review/${match.excerpt.record}`)}>#{match.excerpt.record}</a>
      <span class="grow">{match.excerpt.before}<mark class={`label-${match.excerpt.label}`}>{match.excerpt.text}</mark>{match.excerpt.after}</span>
      {match.kept && <span class="badge">{t("kept")}</span>}
      {match.markable && open && <button type="button" name="reopen-match" class="small" onClick={() => action.run(() => reopen(project, match, unreviewed))}>{t("reopen")}</button>}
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
      <ErrorNotice error={action.error} />
      <PagedList paged={paged} headings={[t("string"), t("where"), ""]} empty={current && <p class="muted">{t(settled ? "noneSettled" : "noneOpen")}</p>}>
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
