import "./dashboard.css";
import type { ComponentChildren } from "preact";
import { api } from "../../api/client";
import type { Dashboard, Project } from "../../api/types";
import { Estimate } from "../../release/estimate/Estimate";
import { BarChart, Figures, RisingChart } from "../../shared/Charts";
import { useLoad } from "../../shared/hooks";
import { formatNumber, formatTime, labelName, language } from "../../shared/i18n";
import { pagePath, recordCount } from "../../shared/names";
import { Await, Empty, Page } from "../../shared/Page";
import { Progress } from "../../shared/Progress";
import { t } from "./messages";

type Period = Dashboard["overall"];

const minuteMs = 60_000;
const dayMs = 24 * 60 * minuteMs;
const kinds = ["added", "changed", "removed"] as const;

const decimal = (n: number, digits: number) => n.toLocaleString(language(), { minimumFractionDigits: digits, maximumFractionDigits: digits });
const seconds = (period: Period) => t("seconds", { n: decimal(period.medianMs / 1000, 1) });
const ranks = ({ first, last }: Period) => (first === last ? formatNumber(last) : `${formatNumber(first)}–${formatNumber(last)}`);
// Rounded down, so that 100% means no difference at all.
const percent = (part: number, whole: number) => `${decimal(Math.floor((1000 * part) / whole) / 10, 1)}%`;

export function DashboardPage({ project, changed }: { project: Project; changed: () => void }) {
  const loaded = useLoad((options) => api("GET /projects/{project}/dashboard", { project: project.id }, options), []);
  const estimate = useLoad((options) => api("GET /projects/{project}/estimate", { project: project.id }, options), []);
  const total = recordCount(project);
  const { confirmed, automatic, escalated } = project.counts;
  const refresh = () => {
    loaded.reload();
    estimate.reload();
    changed();
  };
  if (!total) {
    return <Page title={t("title")} lead={t("lead")}><Empty title={t("none")}><p>{t("noneHint")}</p><a class="button primary" href={pagePath(project, "import")}>{t("import")}</a></Empty></Page>;
  }
  return (
    <Page title={t("title")} lead={t("lead")} actions={<button name="refresh" disabled={loaded.loading} onClick={refresh}>{t("refresh")}</button>}>
      <section class="card dashboard-card" data-chart="states">
        <header>
          <h2>{t("ready", { done: confirmed + automatic, total })}</h2>
          {escalated > 0 && <a href={pagePath(project, "records/escalated")}>{t("waiting", { n: escalated })}</a>}
        </header>
        <Progress project={project} />
      </section>
      <Await loaded={loaded}>
        {(dashboard) => (
          <div class="dashboard">
            <ProgressCard {...dashboard} />
            <TimeCard {...dashboard} />
            <CorrectionsCard {...dashboard} />
            <AgreementCard {...dashboard} project={project} />
          </div>
        )}
      </Await>
      <Await loaded={estimate}>{(result) => <div class="card dashboard-card"><Estimate result={result} /></div>}</Await>
    </Page>
  );
}

function Card({ name, figure, caption, children }: { name: Parameters<typeof t>[0]; figure?: string; caption?: string; children: ComponentChildren }) {
  return (
    <section class="card dashboard-card" data-chart={name}>
      <header><h2>{t(name)}</h2>{figure && <p class="muted">{caption} <b>{figure}</b></p>}</header>
      {figure ? children : <div class="chart-empty">{children}</div>}
    </section>
  );
}

function SampleNote({ overall, progress }: Dashboard) {
  const total = progress.at(-1)?.confirmed ?? 0;
  return overall.records < total ? <small class="muted">{t("sampled", { n: overall.records, total })}</small> : null;
}

function ProgressCard({ progress }: Dashboard) {
  const last = progress.at(-1);
  if (!last) return <Card name="progress">{t("noProgress")}</Card>;
  const spanMs = last.at - progress[0]!.at;
  const clock: Intl.DateTimeFormatOptions = spanMs < 7 * dayMs ? { hour: "numeric", minute: "2-digit", second: spanMs < 5 * minuteMs ? "2-digit" : undefined } : { year: "numeric" };
  return (
    <Card name="progress" figure={formatNumber(last.confirmed)}>
      <RisingChart label={t("progress")} xTitle={t("when")} yTitle={t("confirmed")} points={progress.map(({ at, confirmed }) => [at, confirmed])}
        formatX={(at) => new Date(at).toLocaleString(language(), { month: "short", day: "numeric", ...clock })} />
      <Figures headings={[t("when"), t("confirmed")]} rows={progress.map(({ at, confirmed }) => [formatTime(at), formatNumber(confirmed)])} />
    </Card>
  );
}

function TimeCard(dashboard: Dashboard) {
  const { overall, periods } = dashboard;
  if (!overall.records) return <Card name="time">{t("noTime")}</Card>;
  const bars = periods.map((period) => ({ tick: formatNumber(period.last), title: `${ranks(period)}: ${seconds(period)}`, parts: [{ class: "series-time", value: period.medianMs / 1000 }] }));
  return (
    <Card name="time" caption={t("median")} figure={seconds(overall)}>
      <BarChart label={t("time")} xTitle={t("order")} yTitle={t("secondsAxis")} bars={bars} />
      <SampleNote {...dashboard} />
      <Figures headings={[t("order"), t("time")]} rows={periods.map((period) => [ranks(period), seconds(period)])} />
    </Card>
  );
}

function CorrectionsCard(dashboard: Dashboard) {
  const { overall, periods } = dashboard;
  if (!overall.records) return <Card name="corrections">{t("noCorrections")}</Card>;
  const mean = (period: Period) => decimal((period.added + period.changed + period.removed) / period.records, 2);
  const bars = periods.map((period) => ({
    tick: formatNumber(period.last), title: `${ranks(period)}: ${mean(period)}`,
    parts: kinds.map((kind) => ({ class: `series-${kind}`, value: period[kind] / period.records })),
  }));
  return (
    <Card name="corrections" caption={t("mean")} figure={mean(overall)}>
      <ul class="chart-legend">{kinds.map((kind) => <li key={kind} class={`series-${kind}`}>{t(kind)} {decimal(overall[kind] / overall.records, 2)}</li>)}</ul>
      <BarChart label={t("corrections")} xTitle={t("order")} yTitle={t("correctionsAxis")} bars={bars} />
      <SampleNote {...dashboard} />
      <Figures headings={[t("order"), ...kinds.map((kind) => t(kind))]} rows={periods.map((period) => [ranks(period), ...kinds.map((kind) => decimal(period[kind] / period.records, 2))])} />
    </Card>
  );
}

function AgreementCard({ agreement, project }: Dashboard & { project: Project }) {
  const { records, total } = agreement;
  const labels = agreement.labels.filter((each) => each.marks > 0);
  if (!labels.length) return <Card name="agreement"><p>{t("noAgreement")}</p><a href={pagePath(project, "settings")}>{t("settings")}</a></Card>;
  const sum = (key: "marks" | "matched") => labels.reduce((n, each) => n + each[key], 0);
  return (
    <Card name="agreement" caption={t("allLabels")} figure={percent(sum("matched"), sum("marks"))}>
      <table class="agreement">
        <thead><tr><th scope="col">{t("label")}</th><th scope="col" colSpan={2}>{t("share")}</th><th scope="col">{t("marks")}</th></tr></thead>
        <tbody>
          {labels.map(({ label, marks, matched }) => (
            <tr key={label} class={`label-${label}`} data-label={label}>
              <th scope="row"><span class="badge">{labelName(label)}</span></th>
              <td><svg aria-hidden="true"><rect width="100%" height="100%" /><rect width={`${(100 * matched) / marks}%`} height="100%" /></svg></td>
              <td><b>{percent(matched, marks)}</b></td>
              <td class="muted">{formatNumber(matched)} / {formatNumber(marks)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <small class="muted">{t(records < total ? "comparedSample" : "compared", { n: records, total })}</small>
    </Card>
  );
}
