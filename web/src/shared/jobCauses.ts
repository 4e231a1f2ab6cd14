import { messages } from "./i18n";

const t = messages({
  en: {
    disk: "The server's disk is full.", access: "The server may not read or write one of its files.", database: "The database could not be reached, or refused the work.",
    damaged: "Stored data is damaged.", time: "It was interrupted, or took too long.", program: "A fault in nanashi.",
    other: "See the server's log.", unknown: "Unknown",
  },
  ja: {
    disk: "サーバーのディスクに空きがありません。", access: "サーバーがファイルを読み書きできません。", database: "データベースに接続できないか、処理が拒否されました。",
    damaged: "保存されているデータが壊れています。", time: "中断されたか、時間がかかりすぎました。", program: "nanashi の不具合です。",
    other: "サーバーのログを確認してください。", unknown: "不明",
  },
});

/** By the fixed words of store.Cause, some of which are the operating system's and the database's own. */
const kinds = [
  [/no space|not enough space|disk is full|quota|SQLSTATE 53100/i, "disk"],
  [/permission denied|access is denied|read-?only|I\/O error|input\/output/i, "access"],
  [/damaged|malformed|EOF/, "damaged"],
  [/database|sqlite3|connection|broken pipe/, "database"],
  [/^context /, "time"],
  [/^panic$/, "program"],
] as const;

/** Says why a job failed. */
export const jobCauseText = (cause: string): string => t(cause ? (kinds.find(([words]) => words.test(cause))?.[1] ?? "other") : "unknown");
