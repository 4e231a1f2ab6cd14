import type { Problems } from "./i18n";

/** Words for what the reader of HTML and XML refuses. */
export const markupProblems: Problems = {
  "markup-too-large": { en: "A page or record is past the limit of {0} MB, {1} nodes, or {2} attributes in a tag. Split it.", ja: "ページかレコードが上限（{0} MB、{1}ノード、タグ1つに属性{2}個）を超えています。分割してください。" },
  "markup-too-deep": { en: "Line {0}: elements are nested deeper than the limit of {1} levels.", ja: "{0}行目：要素の入れ子が上限の{1}段を超えています。" },
  "markup-unknown-encoding": { en: "It declares an encoding that cannot be read. Save it as UTF-8.", ja: "対応していない文字コードが宣言されています。UTF-8 で保存し直してください。" },
  "markup-wrong-declaration": { en: "The file itself declares the encoding. Correct its charset or XML declaration.", ja: "文字コードはファイルの中で宣言されています。charset か XML 宣言を直してください。" },
  "xml-malformed": { en: "Line {0}: not well-formed XML. Export it again or, if it is a web page, end its name with .html.", ja: "{0}行目：XML の形式が正しくありません。出力し直すか、Web ページなら拡張子を .html に直してください。" },
  "xml-entities": { en: "Its entities expand past the limit of {0} MB or {1} levels.", ja: "実体参照の展開が上限（{0} MB、{1}段）を超えています。" },
  "xml-fhir": { en: "It is FHIR in XML. Export it as JSON.", ja: "XML 形式の FHIR です。JSON で出力し直してください。" },
  "xml-hl7": { en: "It is HL7 v2 in XML. Export it as messages with the usual | delimiters.", ja: "XML 形式の HL7 v2 です。通常の「|」区切りのメッセージで出力し直してください。" },
  "xml-office": { en: "It is an office document in XML. Save it as .docx or .xlsx.", ja: "XML 形式の Office 文書です。.docx か .xlsx で保存し直してください。" },
};
