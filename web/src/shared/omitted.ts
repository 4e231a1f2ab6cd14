import { language } from "./i18n";

/** The readers name these parts in English. The report's words.go has the same Japanese, which its test checks. */
const japanese: Record<string, string> = {
  age: "年齢", "area code": "市外局番", attachment: "添付ファイル", binary: "バイナリデータ", chart: "グラフ", "custom XML": "カスタム XML", diagram: "図表", drawing: "図形",
  "embedded document": "埋め込み文書", "embedded object": "埋め込みオブジェクト", equation: "数式", image: "画像", link: "リンク", "link target": "リンク先",
  "encrypted part": "暗号化された部分", header: "メールのヘッダー",
  "linked file": "リンク先のファイル", macro: "マクロ", "malformed narrative": "形式の壊れた本文", metadata: "メタデータ", number: "数値", pdf: "PDF", position: "位置情報", signature: "署名",
  "document type": "文書型宣言", "hidden form value": "フォームの非表示の値", "markup in a comment": "タグを含むコメント", script: "スクリプト", style: "書式の指定",
  "struck-out text": "取り消し線の文字", thumbnail: "縮小画像", "unknown content": "不明な内容", "unreadable attachment": "読めない添付ファイル",
  annotation: "注釈", "drawing or outlined text": "図形・アウトライン化された文字", "form value": "フォームの入力値", "hidden text": "隠された文字", "unreadable character": "読めない文字",
};

/** Names a kind of part that a reader leaves out, since it cannot be examined. */
export const omittedName = (kind: string): string => (language() === "ja" && japanese[kind]) || kind;
