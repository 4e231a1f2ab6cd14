import "./groups.css";
import { useRef, useState } from "preact/hooks";
import { api } from "../../api/client";
import type { GroupChoice, GroupPlan, Project } from "../../api/types";
import { Dialog } from "../../shared/Form";
import { useAction, useLoad } from "../../shared/hooks";
import { Await, ErrorNotice, Page } from "../../shared/Page";
import { Unsaved } from "../../shared/Unsaved";
import { AddColumn, Choices } from "./Choices";
import { Cost } from "./Cost";
import { t } from "./messages";

const [leastK, defaultK, mostK] = [2, 5, 1000];

export function GroupsPage({ project }: { project: Project }) {
  const stored = useLoad((options) => api("GET /projects/{project}/groups", { project: project.id }, options), []);
  return (
    <Page title={t("title")} lead={t("lead")}>
      <Await loaded={stored}>{({ plan }) => <Planner project={project} applied={plan} changed={stored.reload} />}</Await>
    </Page>
  );
}

const identity = ({ k, columns }: GroupPlan) => JSON.stringify([k, columns.map(({ header, history, level }) => [header, !!history, level])]);

function Planner({ project, applied, changed }: { project: Project; applied?: GroupPlan; changed: () => void }) {
  const [draft, setDraft] = useState<GroupPlan>(applied ?? { k: defaultK, columns: [] });
  const [unreviewed, setUnreviewed] = useState(false);
  const [withdrawing, setWithdrawing] = useState(false);
  const action = useAction();
  const columns = useLoad((options) => api("GET /projects/{project}/groups/columns", { project: project.id, unreviewed }, options), [unreviewed]);
  // The page's first count is a new one, since records may have been confirmed since the last.
  const counted = useRef(false);
  const counting = useLoad(async (options) => {
    if (!draft.columns.length) return undefined;
    const answer = await api("POST /projects/{project}/groups/trial", { project: project.id, body: { plan: draft, unreviewed, reuse: counted.current } }, options);
    counted.current = true;
    return answer;
  }, [draft, unreviewed]);

  const report = draft.columns.length && !counting.error ? counting.data : undefined;
  // The draft leaves open the levels that are proposed.
  const plan = report && !counting.loading ? report.plan : draft;
  const isApplied = !!applied && identity(applied) === identity(plan);
  const everyoneOut = !!report?.before.subjects && !report.after.subjects;
  const setChoices = (choices: GroupChoice[]) => setDraft({ k: draft.k, columns: choices });
  const setK = (input: HTMLInputElement) => input.reportValidity() && setDraft({ ...draft, k: input.valueAsNumber });
  const apply = async () => {
    await api("PUT /projects/{project}/groups", { project: project.id, body: { plan, unreviewed } });
    setDraft(plan);
    counting.reload();
    changed();
  };
  // A new column leaves the open levels open, so that they are proposed together.
  const adding = { choices: draft.columns, set: setChoices, columns: columns.data ?? [] };
  return (
    <>
      <section class="card groups-plan" aria-busy={counting.loading}>
        <div class="row">
          <AddColumn {...adding} history={false} />
          <AddColumn {...adding} history />
          <label class="check">{t("k")}<input name="k" type="number" required min={leastK} max={mostK} defaultValue={draft.k} onChange={(event) => setK(event.currentTarget)} /></label>
          <label class="check grow"><input name="unreviewed" type="checkbox" checked={unreviewed} onChange={(event) => setUnreviewed(event.currentTarget.checked)} />{t("unreviewed")}</label>
          <button name="propose" disabled={!draft.columns.length} onClick={() => setChoices(draft.columns.map((choice) => ({ ...choice, level: undefined })))}>{t("propose")}</button>
        </div>
        {draft.columns.length
          ? <Choices choices={plan.columns} set={setChoices} report={report} />
          : <div class="chart-empty"><h2>{t("start")}</h2><p>{t("startHint")}</p></div>}
      </section>
      <ErrorNotice error={columns.error} retry={columns.reload} />
      <ErrorNotice error={counting.error} retry={counting.reload} />
      {columns.data?.length === 0 && !unreviewed && <p class="notice">{t("noRecords")}</p>}
      {!!report?.before.subjects && <Cost report={report} />}
      {everyoneOut && <p class="notice warning">{t("everyone")}</p>}
      <ErrorNotice error={action.error} />
      <footer class="row groups-foot">
        <small class="muted grow">{t("scope")}</small>
        <output name="status" class="muted">
          {counting.loading && draft.columns.length ? `${t("counting")} ` : applied && !isApplied && `${t("draft")} `}
          <span class={applied ? "badge groups-applied" : "badge"}>{applied ? t("applied", { k: applied.k }) : t("none")}</span>
        </output>
        {applied && <button name="withdraw" onClick={() => setWithdrawing(true)}>{t("withdraw")}</button>}
        <button name="apply" class="primary" disabled={!report || counting.loading || action.busy || isApplied || everyoneOut} onClick={() => action.run(apply)}>{t("apply")}</button>
      </footer>
      {draft.columns.length > 0 && !isApplied && <Unsaved />}
      {withdrawing && (
        <Dialog title={t("withdrawTitle")} verb={t("withdraw")} danger submit={() => api("DELETE /projects/{project}/groups", { project: project.id }).then(changed)} close={() => setWithdrawing(false)}>
          <p>{t("withdrawHint")}</p>
        </Dialog>
      )}
    </>
  );
}
