import { messages } from "../../shared/i18n";

export const t = messages({
  en: {
    title: "Identifiers that may have been missed", left: "Estimated to remain", about: "about {n}", interval: "95% interval: {low} to {high}",
    rate: "Catch rate", rateOf: "{caught} of {withheld} withheld {withheld|candidate|candidates}", added: "Added by reviewers", addedIn: "in {n} confirmed {n|record|records}",
    tooLittle: "Too little data", noRecords: "No record is confirmed.",
    needed: "At least {withheld} more withheld {withheld|candidate is|candidates are} needed: about {records} more records, after each reviewer's first 20.",
    noneCaught: "No withheld candidate has been caught, so there is no telling how much is missed.",
    off: "The project withholds no candidates. Turn that on in the review settings.",
    notCovered: "{n} {n|record has|records have} been read by the machine only. The estimate does not cover {n|it|them}.",
    mayBeLow: "Real misses may be harder to see than withheld candidates, so the true number may be higher.", assumptions: "Assumptions",
  },
  ja: {
    title: "見逃しの推定", left: "残っている識別子の推定", about: "約{n}個", interval: "95%区間：{low}〜{high}個",
    rate: "発見率", rateOf: "非表示にした候補{withheld}個のうち{caught}個", added: "担当者が追加した識別子", addedIn: "確定したレコード{n}件中",
    tooLittle: "データ不足", noRecords: "確定したレコードがありません。",
    needed: "非表示にした候補があと{withheld}個以上必要です。各担当者の最初の20件を除き、あと約{records}件の確認が目安です。",
    noneCaught: "非表示にした候補がまだ1つも見つかっていないため、見逃しの量を推定できません。",
    off: "このプロジェクトは候補を非表示にしていません。確認の設定で有効にできます。",
    notCovered: "自動検出のみのレコード{n}件は、この推定に含まれません。",
    mayBeLow: "実際の見逃しは非表示にした候補より見つけにくいことがあるため、実数はこれより多い可能性があります。", assumptions: "推定の前提",
  },
});
