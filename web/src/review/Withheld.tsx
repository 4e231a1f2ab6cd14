// What reviewers are told of withheld candidates.
import type { Project, Withheld } from "../api/types";
import { messages } from "../shared/i18n";
import { pagePath } from "../shared/names";

const t = messages({
  en: {
    note: "To measure the review, this project now and then withholds one of the machine's candidates. It is always put back when you confirm.",
    caught: "In the record you just confirmed, one candidate was withheld to measure the review. You found it.",
    partly: "In the record you just confirmed, one candidate was withheld to measure the review. You marked part of it, and the rest has been put back.",
    missed: "In the record you just confirmed, one candidate was withheld to measure the review. It has been put back, so there is nothing to do.",
    see: "See the record",
  },
  ja: {
    note: "このプロジェクトでは、見逃しを測るために自動検出の候補をときどき1つ非表示にします。その候補は確定時に必ず元に戻ります。",
    caught: "直前に確定したレコードでは、測定のために候補を1つ非表示にしていました。正しく見つかりました。",
    partly: "直前に確定したレコードでは、測定のために候補を1つ非表示にしていました。一部がマークされていたため、残りを元に戻しました。",
    missed: "直前に確定したレコードでは、測定のために候補を1つ非表示にしていました。元に戻しましたので、対応は不要です。",
    see: "レコードを見る",
  },
});

export function WithholdingNote() {
  return <p class="withholding-note">{t("note")}</p>;
}

export function WithheldNotice({ project, withheld }: { project: Project; withheld: Withheld | undefined }) {
  if (!withheld) return null;
  return (
    <p class={`notice withheld-outcome${withheld.outcome === "caught" ? " ok" : ""}`} role="status" data-outcome={withheld.outcome}>
      {t(withheld.outcome)} <a href={pagePath(project, `review/${withheld.record}`)}>{t("see")}</a>
    </p>
  );
}
