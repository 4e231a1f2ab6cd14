// What reviewers are told of withheld candidates.
import type { Project, Verdict } from "../api/types";
import { messages } from "../shared/i18n";
import { pagePath } from "../shared/names";

const t = messages({
  en: {
    note: "To measure the review, this project now and then hides one of the machine's marks. It is always put back when you confirm.",
    caught: "In the record you just confirmed, one mark was hidden to measure the review. You found it.",
    partly: "In the record you just confirmed, one mark was hidden to measure the review. You marked part of it, and the rest has been put back.",
    missed: "In the record you just confirmed, one mark was hidden to measure the review. It has been put back, so there is nothing to do.",
    see: "See the record",
  },
  ja: {
    note: "このプロジェクトでは、見逃しを測るために自動検出のマークをときどき1つ非表示にします。そのマークは確定時に必ず元に戻ります。",
    caught: "直前に確定したレコードでは、測定のためにマークを1つ非表示にしていました。正しく見つかりました。",
    partly: "直前に確定したレコードでは、測定のためにマークを1つ非表示にしていました。一部がマークされていたため、残りを元に戻しました。",
    missed: "直前に確定したレコードでは、測定のためにマークを1つ非表示にしていました。元に戻しましたので、対応は不要です。",
    see: "レコードを見る",
  },
});

export function TrialsNote() {
  return <p class="trials-note">{t("note")}</p>;
}

export function VerdictNotice({ project, verdict }: { project: Project; verdict: Verdict | undefined }) {
  if (!verdict) return null;
  return (
    <p class={`notice verdict${verdict.outcome === "caught" ? " ok" : ""}`} role="status" data-outcome={verdict.outcome}>
      {t(verdict.outcome)} <a href={pagePath(project, `review/${verdict.record}`)}>{t("see")}</a>
    </p>
  );
}
