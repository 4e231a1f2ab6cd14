import { language } from "../i18n";

const names: Record<string, { en: string; ja: string }> = {
  "add-terms": { en: "Added terms", ja: "辞書に追加" },
  "add-token": { en: "Created a token", ja: "トークンを作成" },
  "add-user": { en: "Created a user", ja: "ユーザーを作成" },
  "change-column": { en: "Changed a column", ja: "列の扱いを変更" },
  "change-password": { en: "Changed their password", ja: "パスワードを変更" },
  "change-user": { en: "Changed a user", ja: "ユーザーを変更" },
  confirm: { en: "Confirmed", ja: "確定" },
  "create-project": { en: "Created the project", ja: "プロジェクトを作成" },
  "delete-table": { en: "Deleted a table", ja: "置換表を削除" },
  edit: { en: "Edited", ja: "編集" },
  export: { en: "Exported", ja: "書き出し" },
  "export-labels": { en: "Exported labels", ja: "ラベルを書き出し" },
  "export-unreviewed": { en: "Exported, unreviewed allowed", ja: "未確認を含む書き出し" },
  hold: { en: "Held", ja: "保留" },
  import: { en: "Imported", ja: "取り込み" },
  "import-labels": { en: "Imported labels", ja: "ラベルを取り込み" },
  list: { en: "Saw in a list", ja: "一覧で閲覧" },
  "preview-upload": { en: "Previewed an upload", ja: "アップロードをプレビュー" },
  "remove-member": { en: "Removed a member", ja: "メンバーを削除" },
  "remove-term": { en: "Removed a term", ja: "辞書から削除" },
  reopen: { en: "Reopened", ja: "確認をやり直し" },
  "revoke-token": { en: "Revoked a token", ja: "トークンを無効化" },
  "save-table": { en: "Saved a table", ja: "置換表を保存" },
  "set-member": { en: "Set a member's role", ja: "メンバーの権限を設定" },
  "sign-in": { en: "Signed in", ja: "サインイン" },
  "sign-in-failed": { en: "Failed to sign in", ja: "サインインに失敗" },
  "sign-out": { en: "Signed out", ja: "サインアウト" },
  "undo-import": { en: "Undid an import", ja: "取り込みを取り消し" },
  "use-table": { en: "Switched the table", ja: "置換表を切り替え" },
  view: { en: "Opened", ja: "閲覧" },
};

/** The words for an action of the audit log. One that has none shows as its code. */
export const actionName = (action: string): string => names[action]?.[language()] ?? action;
