import type { GroupReport } from "../../api/types";
import { type Bar, BarChart, Figures } from "../../shared/Charts";
import { formatNumber, language } from "../../shared/i18n";
import { t } from "./messages";

type Sizes = GroupReport["before"];
type Bucket = Sizes["buckets"][number];

/** The sizes of the groups before and after a plan, and what it takes away. */
export function Cost({ report }: { report: GroupReport }) {
  const { k, before, after, suppressedSubjects } = report;
  return (
    <div class="groups-cost">
      <SizeChart title={t("before")} sizes={before} k={k} />
      <SizeChart title={t("after")} sizes={after} k={k} suppressed={suppressedSubjects} />
      <section class="card">
        <h2>{t("cost")}</h2>
        <dl>
          <Share name="suppressed-subjects" title={t("suppressedSubjects")} part={suppressedSubjects} whole={before.subjects} />
          <Share name="suppressed-records" title={t("suppressedRecords")} part={report.suppressedRecords} whole={report.records} />
          <Share name="changed-cells" title={t("changed")} part={report.changedCells} whole={report.cells} />
        </dl>
        <small class="muted">{t("anew")}</small>
      </section>
    </div>
  );
}

function Share({ name, title, part, whole }: { name: string; title: string; part: number; whole: number }) {
  const share = (whole ? part / whole : 0).toLocaleString(language(), { style: "percent", maximumFractionDigits: 1 });
  return <div><dt>{title}</dt><dd><output name={name}>{formatNumber(part)}</output> <small class="muted">{t("of", { n: whole, share })}</small></dd></div>;
}

function range({ from, to }: Bucket): string {
  if (!to) return t("orMore", { n: from });
  return to === from ? formatNumber(from) : `${formatNumber(from)}–${formatNumber(to)}`;
}

/** Given a number of suppressed subjects, the chart has one bar of those in place of the groups below k. */
function SizeChart({ title, sizes, k, suppressed }: { title: string; sizes: Sizes; k: number; suppressed?: number }) {
  const buckets = sizes.buckets.filter(({ from }) => suppressed === undefined || from >= k);
  const bars = buckets.map((bucket): Bar => ({
    tick: range(bucket),
    title: t("bar", { subjects: bucket.subjects, groups: bucket.groups }),
    parts: [{ class: bucket.from < k ? "series-small" : "series-large", value: bucket.subjects }],
  }));
  if (suppressed !== undefined) bars.unshift({ tick: t("suppressed"), title: formatNumber(suppressed), parts: [{ class: "series-out", value: suppressed }] });
  return (
    <section class="card">
      <header><h2>{title}</h2><small class="muted">{t("sizes", { groups: sizes.groups, smallest: sizes.smallest })}</small></header>
      <BarChart bars={bars} label={title} xTitle={t("sizeAxis")} yTitle={t("subjects")} smallestStep={1} />
      <Figures headings={[t("sizeAxis"), t("groups"), t("subjects")]} rows={buckets.map((bucket) => [range(bucket), formatNumber(bucket.groups), formatNumber(bucket.subjects)])} />
    </section>
  );
}
