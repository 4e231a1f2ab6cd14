import type { Problems } from "./i18n";

/** Words for what the reader and writer of mail refuse. */
export const mailProblems: Problems = {
  "mail-line-ends": { en: "The lines of the message end in CR alone. Save it again with CRLF or LF.", ja: "改行コードが CR だけになっています。CRLF か LF で保存し直してください。" },
  "not-mail": { en: "It is not mail: it does not start with headers such as From and Subject. Save it from the mail program as .eml or .mbox.", ja: "メールの形式ではありません（From や Subject などのヘッダーで始まっていません）。メールソフトから .eml か .mbox で保存し直してください。" },
  "mail-too-large": { en: "The message passes a limit: {0} MiB, {1} MiB of headers, {2} parts, {3} levels of nesting or {4} values.", ja: "メールが上限（{0} MiB、ヘッダー {1} MiB、パート{2}個、入れ子{3}段、値{4}個）を超えています。" },
  "mail-damaged": { en: "The message's headers, parts or transfer encoding are damaged. Save it again from the mail program.", ja: "メールのヘッダー、パート、またはエンコードが壊れています。メールソフトから保存し直してください。" },
  "mail-garbled": { en: "The message has text that is not in the character set it declares. Under Encoding, choose the real one.", ja: "メールに、宣言された文字コードでは読めない部分があります。「文字コード」で実際のものを選んでください。" },
  "mail-unknown-charset": { en: "The message declares a character set that cannot be read. Save it again as UTF-8.", ja: "メールの文字コードに対応していません。UTF-8 で保存し直してください。" },
  "mail-encrypted": { en: "The message is encrypted, or sealed in its signature. Save a decrypted copy from the mail program.", ja: "暗号化されたメールか、署名の中に本文が入ったメールです。メールソフトで復号したものを保存してください。" },
  "save-as-mail": { en: "Save it from the mail program as .eml or .mbox.", ja: "メールソフトから .eml か .mbox で保存し直してください。" },
  "mail-one-record": { en: "An .eml file holds one message.", ja: ".eml ファイルに入るメールは1通だけです。" },
};
