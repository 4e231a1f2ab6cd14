import { messages } from "../../shared/i18n";

export const t = messages({
  en: {
    title: "Last sweep",
    lead: "Searches the text that would stay readable for every identifier known in this project. Nothing can be released while a match is open.",
    figures: "{sought} {sought|identifier|identifiers} sought. Matches: {open} open, {masked} masked, {cleared} cleared.",
    oldFigures: "The list is from {at}, and may lack newer matches.", again: "Sweep again", never: "The project has not been swept yet.",
    outdated: "The project has changed since this sweep. A release sweeps again by itself, and stops if it finds a match.",
    showSettled: "Show masked and cleared", showOpen: "Show open matches",
    string: "String", where: "Where it stands", matches: "{n} {n|match|matches}", oneSubject: "This subject only",
    kept: "Kept column", outside: "In a heading or a file name", others: "and {n} more",
    reopen: "Reopen and mark", mask: "Mask all", clear: "Not an identifier", undo: "Undo",
    maskHint: "Replaces this string in every release, without reopening any record.", clearHint: "Leaves this string readable in every release, also in records imported later.",
    masked: "Masked", cleared: "Cleared", automatic: "Masked, since nobody reviewed it",
    noneOpen: "No match is open.", noneSettled: "No match is masked or cleared.",
  },
  ja: {
    title: "最終点検",
    lead: "このプロジェクトでわかっているすべての識別子が、置き換えずに残る文章にないかを探します。未対応の該当があるうちはリリースできません。",
    figures: "識別子{sought}件を探しました。未対応{open}か所、置き換え{masked}か所、問題なし{cleared}か所。",
    oldFigures: "一覧は {at} 時点のものです。その後の該当は含まれません。", again: "もう一度点検する", never: "まだ点検していません。",
    outdated: "点検の後でプロジェクトが変わりました。リリースの作成時にも点検し直し、該当があれば作成を中止します。",
    showSettled: "対応済みを表示", showOpen: "未対応を表示",
    string: "文字列", where: "残っている箇所", matches: "{n}か所", oneSubject: "この対象者のみ",
    kept: "そのまま残す列", outside: "見出しまたはファイル名", others: "ほか{n}か所",
    reopen: "印を付けて再確認", mask: "すべて置き換える", clear: "問題なし", undo: "取り消す",
    maskHint: "確認をやり直さずに、リリースのたびにこの文字列を置き換えます。", clearHint: "今後取り込むレコードも含めて、この文字列をそのまま残します。",
    masked: "置き換え", cleared: "問題なし", automatic: "未確認のため自動で置き換え",
    noneOpen: "未対応の該当はありません。", noneSettled: "対応済みの該当はありません。",
  },
});
