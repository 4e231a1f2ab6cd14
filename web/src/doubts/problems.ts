import { registerProblems } from "../shared/i18n";

registerProblems({
  "already-settled": {
    en: "This string is settled already, or is in the identifier dictionary. Reload the page to see the current list.",
    ja: "この語は判断済みか、識別子の辞書に登録されています。ページを再読み込みして、最新の一覧を確認してください。",
  },
});
