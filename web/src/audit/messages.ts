import type { AuditReport } from "../api/types";
import { messages } from "../shared/i18n";

export const t = messages({
  en: {
    title: "Audit log", lead: "Who saw, changed and released which record. Entries hold no record text.",
    when: "When", user: "User", action: "Action", project: "Project", record: "Record", detail: "Detail",
    recordNumber: "Record number", from: "From", to: "To", all: "All", search: "Search",
    nobody: "(no account)", none: "No entries", erased: "Erased project {n}",
    csv: "Export CSV", jsonl: "Export JSON Lines", exported: "The entries were exported.",
    verify: "Check for tampering", checking: "Checking…", check: "Check",
    earlier: "An earlier checkpoint (optional)", earlierHint: "With one, the check also finds a log that was rewritten together with its hashes.",
    sound: "{n} {n|entry matches its hash|entries match their hashes}.", pinned: "Everything up to the given checkpoint is unchanged.",
    keep: "Keep this checkpoint outside this system, for a later check:",
    damaged: "The log is not as it was written.", workspace: "Workspace", place: "{chain}, entry {n}: {damage}", after: " (after {time})",
  },
  ja: {
    title: "監査ログ", lead: "誰がどのレコードを閲覧・変更・リリースしたかの記録です。本文は含みません。",
    when: "日時", user: "ユーザー", action: "操作", project: "プロジェクト", record: "レコード", detail: "詳細",
    recordNumber: "レコード番号", from: "開始日", to: "終了日", all: "すべて", search: "検索",
    nobody: "（アカウントなし）", none: "記録はありません", erased: "消去済みのプロジェクト {n}",
    csv: "CSVで書き出す", jsonl: "JSON Linesで書き出す", exported: "記録を書き出しました。",
    verify: "改ざんを検査", checking: "検査中…", check: "検査する",
    earlier: "以前のチェックポイント（任意）", earlierHint: "入力すると、ハッシュごと書き換えられた場合も検出できます。",
    sound: "{n}件の記録はすべてハッシュと一致しました。", pinned: "入力したチェックポイントまでの記録は変更されていません。",
    keep: "後日の検査のため、このチェックポイントをシステムの外に控えてください：",
    damaged: "ログが書き込まれたときの状態と異なります。", workspace: "ワークスペース", place: "{chain}の{n}件目：{damage}", after: "（{time}より後）",
  },
});

export const damageName = messages<AuditReport["problems"][number]["damage"]>({
  en: {
    changed: "it, its user's name or the entry before it was changed", removed: "removed", inserted: "inserted", reordered: "out of order",
    cut: "removed, with all after it", "no-chain": "removed, with the whole chain", "no-head": "the record of the chain's end was removed or changed",
    rewritten: "rewritten here or earlier, unless the checkpoint is mistyped or another workspace's",
  },
  ja: {
    changed: "この記録、ユーザー名、または直前の記録が変更されています", removed: "削除されています", inserted: "挿入されています", reordered: "順序が入れ替わっています",
    cut: "これ以降がすべて削除されています", "no-chain": "記録がすべて削除されています", "no-head": "末尾を示す情報が削除または変更されています",
    rewritten: "これ以前が書き換えられています（チェックポイントの誤記や、別のワークスペースのものでない場合）",
  },
});
