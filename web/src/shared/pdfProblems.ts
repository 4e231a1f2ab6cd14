import type { Problems } from "./i18n";

/** Words for what the reader of PDFs refuses. */
export const pdfProblems: Problems = {
  "at-page": { en: "Page {0}: {1}", ja: "{0}ページ目：{1}" },
  "no-readable-page": { en: "No page can be read. Page {0}: {1}", ja: "読み込めるページがありません。{0}ページ目：{1}" },
  "misnamed-pdf": { en: "It is really a PDF. End its name with .pdf.", ja: "中身が PDF です。拡張子を .pdf に直してください。" },
  "pdf-damaged": { en: "The PDF is damaged, or needs more than the limit of {0} MiB in memory. Print it to a new PDF.", ja: "PDF が壊れているか、読み込みに必要なメモリが上限の {0} MiB を超えています。新しい PDF として印刷し直してください。" },
  "pdf-locked": { en: "The PDF has a password. Save it without one.", ja: "パスワード付きの PDF です。パスワードを付けずに保存し直してください。" },
  "pdf-too-large": { en: "The PDF has more than the limit of {0} MiB or {1} pages. Split it.", ja: "PDF が上限（{0} MiB、または{1}ページ）を超えています。分割してください。" },
  "pdf-too-slow": { en: "The PDF takes longer to read than the limit of {0} seconds a page or {1} minutes in all. Split it, or print it to a new PDF.", ja: "読み込みの時間が上限（1ページ{0}秒、全体で{1}分）を超えました。分割するか、新しい PDF として印刷し直してください。" },
  "pdf-too-complex": { en: "It has more than the limit of {0} characters, {1} objects, {2} levels of nesting or {3} points a side.", ja: "1ページの上限（{0}文字、図形など{1}個、入れ子{2}段、一辺{3}ポイント）を超えています。" },
  "pdf-scanned": { en: "It is a scan or a picture, with no text to examine. Have OCR software save it as text or .docx.", ja: "スキャンした画像か図だけのページで、検査できる文字がありません。OCR ソフトでテキストか .docx として保存してください。" },
  "pdf-garbled": { en: "Its text is garbled, since a font does not say which characters it shows. Export it again as PDF/A, text or .docx.", ja: "フォントに文字の情報がなく、文字化けしています。PDF/A、テキスト、.docx のいずれかで出力し直してください。" },
};
