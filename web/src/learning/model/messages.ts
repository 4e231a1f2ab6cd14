import type { ModelVersion } from "../../api/types";
import { messages } from "../../shared/i18n";

export const t = messages({
  en: {
    title: "Model", lead: "Learns from confirmed records. A new version goes live only if it passes the gate.",
    version: "Version {n}", builtin: "Base model", inUse: "In use", live: "Live", accepted: "Accepted", refused: "Refused", erased: "Destroyed with erased records",
    inUseHint: "A change reaches new records and those that nobody has opened.",
    next: "Next training", train: "Train now", training: "Training. Review goes on meanwhile.", progress: "{n} of {every} newly confirmed records",
    off: "Automatic training is off in the project's settings.", failed: "The last training failed. Ask an administrator to check the server's log.",
    use: "Use this version", useBuiltin: "Go back to the base model", older: "Older versions", newest: "Newest versions",
    none: "No version has been trained yet", noneHint: "Training needs about 20 confirmed records, of several patients.",
    from: "{time} · {n} confirmed {n|record|records}", testedOn: "Tested on", records: "{n} {n|record|records}",
    heldOut: "Patients that it has not seen", replay: "Past decisions", regression: "Built-in test documents",
    leaks: "Identifiers missed", overmasked: "Characters masked needlessly", lost: "Protected terms masked",
    scoresHint: "Fewer is better. The models are scored alone, without the project's dictionaries.",
    noMisses: "It misses none of the tested identifiers that the other model finds.", misses: "Show the {n} {n|identifier|identifiers} that it would newly miss",
    record: "Record {n}", notShown: "{n} not shown: the list is cut short, or their records were removed.",
  },
  ja: {
    title: "モデル", lead: "確定したレコードから学習します。新しいバージョンは、審査に合格した場合にだけ使われます。",
    version: "バージョン {n}", builtin: "基本モデル", inUse: "使用中のモデル", live: "使用中", accepted: "合格", refused: "不合格", erased: "レコードの消去により破棄",
    inUseHint: "切り替えは、まだ誰も開いていないレコードに反映されます。",
    next: "次の学習", train: "今すぐ学習", training: "学習中です。確認作業は続けられます。", progress: "新たに確定したレコード {n} / {every} 件",
    off: "自動学習はプロジェクトの設定でオフになっています。", failed: "前回の学習は失敗しました。管理者にログの確認を依頼してください。",
    use: "このバージョンを使う", useBuiltin: "基本モデルに戻す", older: "以前のバージョン", newest: "最新のバージョン",
    none: "学習済みのバージョンはまだありません", noneHint: "学習には、複数の患者にわたる確定済みレコードが20件ほど必要です。",
    from: "{time} · 確定済み {n} 件", testedOn: "評価の対象", records: "{n} 件",
    heldOut: "学習に使っていない患者", replay: "過去の確定内容", regression: "組み込みのテスト文書",
    leaks: "見逃した識別子", overmasked: "余分に伏せた文字", lost: "伏せてしまった保護語",
    scoresHint: "少ないほど良い結果です。プロジェクトの辞書は使わず、モデルだけを評価しています。",
    noMisses: "評価した範囲では、新たに見逃す識別子はありません。", misses: "新たに見逃す識別子 {n} 件を表示",
    record: "レコード {n}", notShown: "ほか {n} 件は、表示の上限を超えたか、レコードが削除されています。",
  },
});

export const versionName = (version: number): string => (version ? t("version", { n: version }) : t("builtin"));

export const reasonText = messages<ModelVersion["report"]["reasons"][number]>({
  en: {
    "too-little-data": "There are too few confirmed records, patients or identifiers to train and test on.",
    "leaks-more": "It misses more identifiers than the model in use did.",
    "masks-ordinary": "It masks more ordinary text.",
    "masks-protected": "It masks more protected terms, such as drugs and diseases.",
    "drops-sure-masks": "It stops masking text that the model in use was sure of. Check whether reviewers removed real identifiers.",
    regresses: "It does worse than the built-in model on the built-in test documents.",
  },
  ja: {
    "too-little-data": "学習と評価に必要な確定済みレコード、患者、識別子の数が足りません。",
    "leaks-more": "使用中だったモデルより、識別子の見逃しが増えます。",
    "masks-ordinary": "識別子ではない文字を伏せることが増えます。",
    "masks-protected": "薬剤名や病名などの保護語を伏せることが増えます。",
    "drops-sure-masks": "使用中だったモデルが確信していた箇所を伏せなくなります。確認作業で本物の識別子を外していないか調べてください。",
    regresses: "組み込みのテスト文書で、組み込みのモデルより成績が下がります。",
  },
});
