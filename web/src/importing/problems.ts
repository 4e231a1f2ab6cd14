import { registerProblems } from "../shared/i18n";

registerProblems({
  "zip-names": { en: "The file names in this zip are in another encoding. Choose it under “Encoding”: Japanese Windows uses Shift_JIS.", ja: "この zip 内のファイル名は文字コードが異なります。「文字コード」で選び直してください（Windows で作った zip は通常 Shift_JIS です）。" },
  "zip-damaged": { en: "The zip is damaged or incomplete. Make it again.", ja: "zip が壊れているか、途中で切れています。作り直してください。" },
  "zip-empty": { en: "The zip holds no file to read.", ja: "zip の中に読み込むファイルがありません。" },
  "zip-password": { en: "The zip has a password. Unpack it, and drop the folder.", ja: "zip にパスワードが付いています。展開してから、フォルダーをドロップしてください。" },
  "zip-method": { en: "The zip is compressed by a method that cannot be read. Unpack it, and drop the folder.", ja: "対応していない方式で圧縮されています。展開してから、フォルダーをドロップしてください。" },
  "zip-link": { en: "It is a link, not a file.", ja: "ファイルではなくリンクです。" },
  "zip-too-deep": { en: "It is a zip in a zip in a zip. Unpack it, and drop the folder.", ja: "zip が3重になっています。展開してから、フォルダーをドロップしてください。" },
  "zip-too-many": { en: "The zip holds more than {0} files. Split it.", ja: "zip 内のファイルが上限の{0}個を超えています。分けてください。" },
  "zip-too-large": { en: "The zip holds more than {0} GiB. Split it.", ja: "展開後の大きさが上限の {0} GiB を超えています。分けてください。" },
  "zip-inner-too-large": { en: "The zips within the zip have more than {0} MiB. Unpack the outer one, and drop the folder.", ja: "zip の中の zip が合計 {0} MiB を超えています。外側の zip を展開してから、フォルダーをドロップしてください。" },
  "import-too-many-files": { en: "An import may have {0} files. Choose “Cancel”, and import them in parts.", ja: "一度に取り込めるファイルは{0}個までです。「キャンセル」を押し、分けて取り込んでください。" },
  "secret-as-records": { en: "A mapping or a key file is never imported. Keep it apart from the records.", ja: "対応表や鍵ファイルは取り込めません。記録とは別の場所に保管してください。" },
  "no-such-entry": { en: "The zip has no such file.", ja: "zip の中にそのファイルはありません。" },
  "upload-gone": { en: "The files are no longer waiting on the server: they were imported, or deleted, as they are after {0} hours. If the history lacks them, choose “Cancel” and give them again.", ja: "送信したファイルはサーバーに残っていません。取り込みが始まったか、削除されました（{0}時間で削除されます）。履歴になければ、「キャンセル」を押して選び直してください。" },
  "bad-term-column": { en: "Column {0} is missing, or this dictionary does not take its label.", ja: "{0}列目がないか、この辞書では使えないラベルです。" },
});
