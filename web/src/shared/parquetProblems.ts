import type { Problems } from "./i18n";

/** Words for what is refused of Parquet and gzipped files. */
export const parquetProblems: Problems = {
  "not-parquet": { en: "It is not a Parquet file, whatever its extension says.", ja: "中身が Parquet ではありません。" },
  "misnamed-parquet": { en: "It is really a Parquet file. End its name with .parquet.", ja: "中身は Parquet です。拡張子を .parquet にしてください。" },
  "parquet-damaged": { en: "The Parquet file is damaged or incomplete. Write or copy it again.", ja: "Parquet ファイルが壊れているか、途中で切れています。出力かコピーをやり直してください。" },
  "parquet-encrypted": { en: "The Parquet file is encrypted. Write it again without encryption.", ja: "Parquet ファイルが暗号化されています。暗号化せずに出力し直してください。" },
  "parquet-summary": { en: "It only lists other Parquet files. Choose those, or their folder.", ja: "ほかの Parquet ファイルの一覧です。データのファイルか、そのフォルダーを選んでください。" },
  "parquet-large-footer": { en: "The file's description of itself is larger than the limit of {0} MiB. Write it with larger row groups.", ja: "メタデータが上限の {0} MiB を超えています。行グループを大きくして出力し直してください。" },
  "parquet-large-page": { en: "A page is larger than the limit of {0} MiB. Write the file with smaller row groups.", ja: "ページが上限の {0} MiB を超えています。行グループを小さくして出力し直してください。" },
  "parquet-too-deep": { en: "The columns are nested deeper than the limit of {0}.", ja: "列の入れ子が上限の{0}段を超えています。" },
  "parquet-too-many-columns": { en: "The file has more than the limit of {0} columns.", ja: "列の数が上限の{0}を超えています。" },
  "parquet-long-row": { en: "The row has more than the limit of {0} MiB or {1} values.", ja: "行が上限（{0} MiB、値{1}個）を超えています。" },
  "parquet-not-utf8": { en: "Column {0} holds a string that is not UTF-8. Convert it, and write the file again.", ja: "{0}列目に UTF-8 でない文字列があります。変換して出力し直してください。" },
  "parquet-no-columns": { en: "No column is left to write.", ja: "出力する列がありません。" },
  "gzip-damaged": { en: "The gzip file is damaged or incomplete. Make or copy it again.", ja: "gzip ファイルが壊れているか、途中で切れています。圧縮かコピーをやり直してください。" },
  "gzip-twice": { en: "It is gzipped twice. Unpack it first.", ja: "gzip で二重に圧縮されています。先に展開してください。" },
  "gzip-too-large": { en: "It unpacks to more than the limit of {0} times its size. Unpack it first.", ja: "展開後の大きさが上限の{0}倍を超えています。先に展開してください。" },
};
