import { registerProblems } from "../shared/i18n";

registerProblems({
  "already-member": {
    en: "That user is a member already, and keeps their role. You can change it in the list.",
    ja: "このユーザーはすでにメンバーです。権限は変更していません。変更するには一覧の「権限」を使ってください。",
  },
  "too-few-members": {
    en: "{0} reviews of a record need {0} members who can sign in, and this project has {1}. Have an admin add people under Members first.",
    ja: "1件を{0}人で確認するには、サインインできるメンバーが{0}人必要です（現在{1}人）。先に「メンバー」で追加してください（プロジェクト管理者が追加できます）。",
  },
});
