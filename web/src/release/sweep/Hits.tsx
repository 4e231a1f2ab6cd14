import "./sweep.css";
import { useState } from "preact/hooks";
import { api } from "../../api/client";
import type { HitGroup, Project, Sweep } from "../../api/types";
import { mark, spansOver } from "../../review/edits";
import { useAction, usePaged } from "../../shared/hooks";
import { labelName } from "../../shared/i18n";
import { PagedList } from "../../shared/List";
import { pagePath } from "../../shared/names";
import { ErrorNotice } from "../../shared/Page";
import { navigate } from "../../shared/router";
import { t } from "./messages";

type SweepFigures = Sweep["figures"];
type Verdict = HitGroup["verdict"];
type HitExample = HitGroup["examples"][number];

interface Props { project: Project; unreviewed: boolean; changed: () => void }

/** The hits of the last sweep, by string. changed is called after each verdict. */
export function Hits(props: Props) {
  const [settled, setSettled] = useState(false);
  return (
    <section class="stack section sweep" id="sweep">
      <div class="row">
        <div class="grow"><h2>{t("title")}</h2><p class="muted">{t("lead")}</p></div>
        <button type="button" name="hits-view" class="small" onClick={() => setSettled(!settled)}>{t(settled ? "showOpen" : "showSettled")}</button>
      </div>
      <Groups key={`${props.project.id} ${props.unreviewed} ${settled}`} {...props} settled={settled} />
    </section>
  );
}

/** Adds a group's hits to the figures, or with a sign of -1 takes them out. */
function counted(figures: SweepFigures, group: HitGroup, verdict: Verdict, sign: 1 | -1): SweepFigures {
  const open = verdict === "none" ? group.decided : 0;
  const rest = verdict === "cleared" ? "cleared" : "masked";
  return { ...figures, open: figures.open + sign * open, [rest]: figures[rest] + sign * (group.hits - open) };
}

/** Reopens a record with the hit marked, together with any identifier that it overlaps. */
async function reopenMarked(project: Project, { excerpt, field, start, end }: HitExample): Promise<void> {
  const { editable, version, result } = await api("POST /projects/{project}/records/{record}/reopen", { project: project.id, record: excerpt.record });
  if (editable) {
    const over = spansOver(result, { field, start, end });
    const place = { field, start: Math.min(start, ...over.map((span) => span.start)), end: Math.max(end, ...over.map((span) => span.end)) };
    await api("PUT /projects/{project}/records/{record}/draft", { project: project.id, record: excerpt.record, body: { version, result: mark(result, place, excerpt.label) } });
  }
  navigate(`/p/${project.id}/review/${excerpt.record}`);
}

function Groups({ project, unreviewed, changed, settled }: Props & { settled: boolean }) {
  const [figures, setFigures] = useState<SweepFigures>();
  // A sweep reads the whole project, so a verdict changes its row in place.
  const [given, setGiven] = useState<Record<string, Verdict>>({});
  const paged = usePaged(async (after) => {
    const page = await api("GET /projects/{project}/sweep", { project: project.id, unreviewed, settled, after });
    setFigures(page.figures);
    return { rows: page.groups, next: page.after };
  }, []);
  const action = useAction();
  const verdictOf = (group: HitGroup) => given[group.id] ?? group.verdict;
  const give = (group: HitGroup, verdict: Verdict) => action.run(async () => {
    await api("POST /projects/{project}/sweep/verdict", { project: project.id, body: { groups: [group.id], verdict } });
    setFigures((last) => last && counted(counted(last, group, verdictOf(group), -1), group, verdict, 1));
    setGiven({ ...given, [group.id]: verdict });
    changed();
  });
  const example = (hit: HitExample, open: boolean) => (
    <div class="sweep-example" key={`${hit.excerpt.record} ${hit.field} ${hit.start}`}>
      <a href={pagePath(project, `review/${hit.excerpt.record}`)}>#{hit.excerpt.record}</a>
      <span class="grow">{hit.excerpt.before}<mark class={`label-${hit.excerpt.label}`}>{hit.excerpt.text}</mark>{hit.excerpt.after}</span>
      {hit.kept && <span class="badge">{t("kept")}</span>}
      {hit.markable && open && <button type="button" name="reopen-hit" class="small" onClick={() => action.run(() => reopenMarked(project, hit))}>{t("reopen")}</button>}
    </div>
  );
  const controls = (group: HitGroup, verdict: Verdict) => {
    if (verdict !== "none") return <><span class="badge">{t(verdict)}</span> <button type="button" name="undo-hits" class="small" onClick={() => give(group, "none")}>{t("undo")}</button></>;
    return (
      <>
        {group.decided > 0
          ? <button type="button" name="mask-hits" class="small primary" title={t("maskHint")} onClick={() => give(group, "masked")}>{t("mask")}</button>
          : <span class="badge">{t("automatic")}</span>}{" "}
        <button type="button" name="clear-hits" class="small" title={t("clearHint")} onClick={() => give(group, "cleared")}>{t("clear")}</button>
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
              <div class="muted">{t("hits", { n: group.hits })}{group.label === "DATE" && ` · ${t("oneSubject")}`}</div>
            </td>
            <td>
              {group.examples.map((hit) => example(hit, verdictOf(group) === "none"))}
              {group.hits > group.examples.length && <div class="muted">{group.examples.length ? t("others", { n: group.hits - group.examples.length }) : t("outside")}</div>}
            </td>
            <td class="fit">{controls(group, verdictOf(group))}</td>
          </tr>
        )}
      </PagedList>
    </>
  );
}
