import "./release.css";
import "./problems";
import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Project, Readiness, ReportLanguage } from "../api/types";
import { Gaps } from "../importing/Gaps";
import { type Loaded, useLoad } from "../shared/hooks";
import { formatNumber } from "../shared/i18n";
import { pagePath } from "../shared/names";
import { Await, Page } from "../shared/Page";
import { Estimate } from "./estimate/Estimate";
import { Labels } from "./Labels";
import { Make, rarityBlocks, recordsIn } from "./Make";
import { t } from "./messages";
import { Purpose } from "./Purpose";
import { mustBeFinalised, Releases } from "./Releases";
import { showSection } from "./sections";
import { Matches } from "./sweep/Matches";
import { useSweep } from "./sweep/useSweep";

/** Forming the groups reads every record, so the page is drawn first without them. */
function useReadiness(project: Project, unreviewed: boolean): Loaded<Readiness> {
  const load = (quick: boolean) => api("GET /projects/{project}/export/readiness", { project: project.id, unreviewed, quick });
  // The project is polled while records are examined. This costs more, and is read again when that has ended.
  const first = useLoad(() => load(true), [unreviewed, project.table, project.counts.detecting > 0]);
  const pending = !first.loading && !!first.data?.groupsPending;
  const whole = useLoad(async () => (pending ? load(false) : undefined), [pending]);
  return pending && !whole.loading ? { ...whole, data: whole.data ?? first.data } : first;
}

/** part is the id of the section that a link leads to. */
export function ReleasePage({ project, part, changed }: { project: Project; part?: string; changed: () => void }) {
  const [unreviewed, setUnreviewed] = useState(false);
  const [language, setLanguage] = useState<ReportLanguage>();
  const readiness = useReadiness(project, unreviewed);
  const sweep = useSweep(project, unreviewed);
  const releases = useLoad(() => api("GET /projects/{project}/releases", { project: project.id }), []);
  useEffect(changed, [sweep.data?.at]);
  useEffect(() => showSection(part ?? ""), [part, !readiness.data]);
  const waiting = releases.data?.filter(mustBeFinalised).length ?? 0;
  return (
    <Page title={t("title")} lead={t("lead")}>
      {waiting > 0 && <p class="notice warning" id="unfinalised" role="alert">{t("waiting", { n: waiting })}</p>}
      <Purpose project={project} changed={changed} />
      <Await loaded={readiness}>
        {(ready) => (
          <>
            <section class="card stack">
              <Tallies project={project} ready={ready} />
              {ready.filesWithGaps && <div class="gaps">{ready.filesWithGaps.map((file) => <Gaps file={file} />)}</div>}
              <label class="check"><input type="checkbox" name="unreviewed" checked={unreviewed} onChange={(event) => setUnreviewed(event.currentTarget.checked)} />{t("machine")}</label>
              {unreviewed && <p class="notice warning" role="alert">{t("machineWarning")}</p>}
              {!recordsIn(ready) && <p class="notice">{t("nothing")}</p>}
            </section>
            <Steps project={project} ready={ready} />
            {ready.confirmed > 0 && <div class="card"><Estimate result={ready.estimate} /></div>}
            <Make project={project} ready={ready} stale={readiness.loading} sweep={sweep} unreviewed={unreviewed} language={language} setLanguage={setLanguage} recorded={() => { releases.reload(); changed(); }} />
            {/* Below the button, since it changes its height when a sweep ends. */}
            {recordsIn(ready) > 0 && <Matches project={project} sweep={sweep} unreviewed={unreviewed} changed={changed} />}
          </>
        )}
      </Await>
      <Releases project={project} language={language} releases={releases} />
      <Labels project={project} changed={changed} />
    </Page>
  );
}

interface Props { project: Project; ready: Readiness }

function Tallies({ project, ready }: Props) {
  const { leftOut } = ready;
  const line = (name: Parameters<typeof t>[0], count: number, page: string) => (
    <a class={count ? "tally" : "tally zero"} data-tally={name} href={pagePath(project, page)}><span>{t(name)}</span><b>{formatNumber(count)}</b></a>
  );
  return (
    <div class="halves">
      <div>
        <h2>{t("included")}</h2>
        {line("confirmed", ready.confirmed, "records/confirmed")}
        {line("automatic", ready.automatic, "records/automatic")}
        {line("unreviewed", ready.unreviewed, "records/pending")}
      </div>
      <div>
        <h2>{t("leftOut")}</h2>
        {line("pending", leftOut.pending, "records/pending")}
        {leftOut.disputed > 0 && line("disputed", leftOut.disputed, "records/disputed")}
        {leftOut.escalated > 0 && line("escalated", leftOut.escalated, "records/escalated")}
        {line("held", leftOut.held, "records/held")}
        {line("flagged", leftOut.flagged, "learning")}
        {leftOut.suppressed > 0 && line("suppressed", leftOut.suppressed, "groups")}
        {leftOut.detecting > 0 && line("detecting", leftOut.detecting, "records/detecting")}
        {ready.unfinishedFiles > 0 && line("unfinished", ready.unfinishedFiles, "records/detecting")}
      </div>
    </div>
  );
}

function rarityState({ rarity }: Readiness): string {
  if (!rarity) return t("rarityOptional");
  if (!rarity.done) return t("rarityNotDone");
  return rarity.undecided ? t("rarityUndecided", { n: rarity.undecided }) : t("rarityDone", { accepted: rarity.accepted, cleared: rarity.cleared });
}

function groupsState({ groups, groupsFail, groupsPending }: Readiness): string {
  if (groupsPending) return t("groupsPending");
  return groups ? t("groupsDone", { k: groups.k, n: groups.suppressedSubjects }) : t(groupsFail ? "groupsFail" : "groupsNone");
}

function Steps({ project, ready }: Props) {
  const step = (name: "table" | "rarity" | "groups", page: string, state: string, blocks = false) => (
    <a data-step={name} class={blocks ? "blocks" : undefined} href={pagePath(project, page)}><span>{t(name)}</span><b>{state}</b></a>
  );
  return (
    <div class="release-steps">
      {step("table", "tables", project.table)}
      {step("rarity", "rarity", rarityState(ready), rarityBlocks(ready))}
      {step("groups", "groups", groupsState(ready), ready.groupsFail)}
    </div>
  );
}
