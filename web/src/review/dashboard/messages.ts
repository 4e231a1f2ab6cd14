import { messages } from "../../shared/i18n";

export const t = messages({
  en: {
    title: "Dashboard", lead: "How far the review has come, what it costs, and how well reviewers and the machine do.", refresh: "Refresh",
    none: "No records yet", noneHint: "Figures appear here once records are imported and reviewed.", import: "Import files",
    ready: "{done} of {total} {total|record|records} ready", waiting: "{n} {n|record waits|records wait} for a manager's decision",
    progress: "Confirmed over time", confirmed: "Confirmed records", when: "Time of confirmation", noProgress: "The curve starts with the first confirmed record.",
    time: "Time per record", median: "median", seconds: "{n} s", secondsAxis: "Seconds, all first reviews together", order: "Records, in the order of confirmation",
    noTime: "Working time appears once a record has been confirmed on the review screen.",
    corrections: "Corrections per record", mean: "mean", correctionsAxis: "Marks", added: "Added", changed: "Changed", removed: "Removed",
    noCorrections: "What reviewers change in the machine's candidates appears here. It should fall as the model learns.",
    sampled: "Measured on {n} of {total} confirmed records, spread evenly over the review.",
    agreement: "Agreement by label", allLabels: "all labels", label: "Label", share: "Same boundaries and label", marks: "Marks matched",
    compared: "Between the blind first results of {n} {n|record|records}.", comparedSample: "Between the blind first results of {n} of {total} records, sampled evenly.",
    noAgreement: "Agreement appears once two people have marked the same record.", settings: "Set the number of reviewers",
  },
  ja: {
    title: "ダッシュボード", lead: "確認の進み具合と所要時間、担当者どうしの一致率、自動検出への修正数を表示します。", refresh: "更新",
    none: "レコードはまだありません", noneHint: "レコードを取り込んで確認すると、ここに集計が表示されます。", import: "ファイルを取り込む",
    ready: "{total}件中 {done}件が完了", waiting: "管理者の判断を待つレコードが{n}件あります",
    progress: "確定件数の推移", confirmed: "確定したレコード", when: "確定した日時", noProgress: "最初のレコードが確定すると表示されます。",
    time: "1件あたりの所要時間", median: "中央値", seconds: "{n}秒", secondsAxis: "秒（各担当者の最初の確認の合計）", order: "レコード（確定した順）",
    noTime: "確認画面でレコードが確定すると表示されます。",
    corrections: "1件あたりの修正数", mean: "平均", correctionsAxis: "マーク数", added: "追加", changed: "変更", removed: "削除",
    noCorrections: "自動検出の候補を担当者が直した数を表示します。学習が進むほど減っていきます。",
    sampled: "確定した{total}件から等間隔に選んだ{n}件の集計です。",
    agreement: "ラベル別の一致率", allLabels: "全ラベル", label: "ラベル", share: "範囲とラベルの一致", marks: "一致したマーク",
    compared: "{n}件について、互いの結果を見ずに行った最初の確認を比べています。", comparedSample: "{total}件から等間隔に選んだ{n}件について、最初の確認を比べています。",
    noAgreement: "同じレコードを2人以上がマークすると表示されます。", settings: "確認する人数を設定",
  },
});
