// An entry's detail is hashed, so it is stored in fixed words, such as "user=3 role=manager". This words it for reading.
import type { Role, State } from "../api/types";
import { causeText, formatNumber, formatTime, language, type Language } from "../shared/i18n";
import { roleName, roles, stateName, states } from "../shared/names";
import { actionName } from "./actions";

type Words = Record<Language, string>;

/** The words for key=value, or for key alone with {} in the value's place. */
const pairs: Record<string, Words | null> = {
  action: { en: "Action: {}", ja: "操作：{}" },
  "admin=true": { en: "administrator", ja: "管理者" },
  "admin=false": { en: "not an administrator", ja: "一般ユーザー" },
  chains: { en: "Logs affected: {}", ja: "該当するログ {}件" },
  columns: { en: "Columns: {}", ja: "{}列" },
  "disabled=true": { en: "disabled", ja: "無効" },
  "disabled=false": { en: "active", ja: "有効" },
  exported: { en: "Entries exported: {}", ja: "{}件を書き出し" },
  from: { en: "from {}", ja: "{}から" },
  head: null,
  k: { en: "k = {}", ja: "k = {}" },
  "learning=true": { en: "learning on", ja: "学習する" },
  "learning=false": { en: "learning off", ja: "学習しない" },
  listed: { en: "Terms: {}", ja: "{}語" },
  project: { en: "Project number {}", ja: "プロジェクト番号 {}" },
  reason: { en: "{}", ja: "{}" },
  record: { en: "Record {}", ja: "レコード {}" },
  records: { en: "Records: {}", ja: "レコード {}件" },
  "reset=true": { en: "password reset", ja: "パスワードを再設定" },
  "reset=false": null,
  reviewers: { en: "Reviewers for a record: {}", ja: "1件を確認する人数 {}人" },
  role: { en: "{}", ja: "{}" },
  "role=none": { en: "no role", ja: "権限なし" },
  round: { en: "Round {}", ja: "照合 {}回目" },
  rounds: { en: "rounds: {}", ja: "照合 {}回まで" },
  sha256: null,
  share: { en: "second review: {}%", ja: "2人目も確認 {}%" },
  subjects: { en: "Subjects: {}", ja: "対象者 {}人" },
  token: { en: "Token number {}", ja: "トークン番号 {}" },
  until: { en: "before {}", ja: "{}より前" },
  user: { en: "{}", ja: "{}" },
  verified: { en: "Entries checked: {}", ja: "{}件を検査" },
  withheld: { en: "withheld: {}%", ja: "候補を非表示 {}%" },
};

const singleWords: Record<string, Words> = {
  protected: { en: "Protected dictionary", ja: "保護辞書" },
  identifiers: { en: "Identifier dictionary", ja: "識別子辞書" },
  rare: { en: "Rare list", ja: "希少語リスト" },
  column: { en: "A column's treatment changed", ja: "列の扱いの変更による" },
};

/** What a bare number is, by the end of the action's code. */
const numbers: [RegExp, Words][] = [
  [/import$/, { en: "Import number {}", ja: "取り込み番号 {}" }],
  [/model$/, { en: "Version {}", ja: "バージョン {}" }],
  [/(terms|rare)$/, { en: "Terms: {}", ja: "{}語" }],
];
const count: Words = { en: "Count: {}", ja: "{}件" };
const release: Words = { en: "Release {}", ja: "リリース {}" };

const say = (words: Words, value: string) => words[language()].replace("{}", () => value);

interface Entry { action: string; detail: string; named?: string }

function valueText(key: string, value: string, entry: Entry): string {
  if (key === "user") return entry.named ?? `#${value}`;
  if (key === "action") return value === "unknown" ? "?" : actionName(value);
  if (key === "reason") return causeText({ code: value, message: "" });
  if (key === "role" && roles.includes(value as Role)) return roleName(value as Role);
  if (key === "from" || key === "until") return formatTime(Number(value));
  return /^\d+$/.test(value) ? formatNumber(Number(value)) : value;
}

function wordText(word: string, entry: Entry): string {
  if (word.startsWith("#")) return say(release, word);
  if (/^\d+$/.test(word)) return say(numbers.find(([actions]) => actions.test(entry.action))?.[1] ?? count, formatNumber(Number(word)));
  if (states.includes(word as State)) return stateName(word as State);
  const [key = "", value] = word.split("=");
  // A period may be open at either end.
  if ((key === "from" || key === "until") && !(Number(value) > 0 && Number(value) < 8e15)) return "";
  const words = value === undefined ? singleWords[word] : word in pairs ? pairs[word] : pairs[key];
  if (words === undefined) return word;
  return words ? say(words, valueText(key, value ?? "", entry)) : "";
}

export const detailText = (entry: Entry): string =>
  entry.detail.split(" ").filter(Boolean).map((word) => wordText(word, entry)).filter(Boolean).join(language() === "ja" ? "、" : ", ");
