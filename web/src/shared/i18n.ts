import { ApiError, type Cause } from "../api/client";
import type { Label } from "../api/types";
import { documentProblems } from "./documentProblems";
import { fileProblems } from "./fileProblems";
import { mailProblems } from "./mailProblems";
import { markupProblems } from "./markupProblems";
import { parquetProblems } from "./parquetProblems";
import { pdfProblems } from "./pdfProblems";
import { generalProblems } from "./problems";
import { tableProblems } from "./tableProblems";

export type Language = "en" | "ja";

const storageKey = "nanashi-language";
let current: Language = (localStorage.getItem(storageKey) ?? navigator.language).startsWith("ja") ? "ja" : "en";
document.documentElement.lang = current;

export const language = (): Language => current;

/** Switches and remembers the language. The caller renders the page again. */
export function setLanguage(next: Language): void {
  current = next;
  localStorage.setItem(storageKey, next);
  document.documentElement.lang = next;
}

export const formatNumber = (n: number): string => n.toLocaleString(current);

/** The zone in which the pages show times. */
export const timeZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

export const formatTime = (ms: number, timeStyle: "short" | "medium" = "short"): string => new Date(ms).toLocaleString(current, { dateStyle: "medium", timeStyle });

type Params = Record<string, string | number>;

const fill = (text: string, params: Params): string =>
  text.replace(/\{(\w+)(?:\|([^|}]*)\|([^}]*))?\}/g, (whole, name: string, one?: string, many?: string) => {
    const value = params[name];
    if (value === undefined) return whole;
    if (one !== undefined && many !== undefined) return value === 1 ? one : many;
    return typeof value === "number" ? formatNumber(value) : value;
  });

/**
 * Returns a lookup for a set of texts; one that lacks its Japanese does not compile.
 * In a text, {name} stands for a parameter, and {name|one|many} for the word that suits its number.
 */
export function messages<Key extends string>(texts: { en: Record<Key, string>; ja: Record<NoInfer<Key>, string> }) {
  return (key: Key, params: Params = {}): string => fill(texts[current][key], params);
}

export const labelName: (label: Label) => string = messages<Label>({
  en: {
    FACILITY: "Facility", NAME: "Name", ADDRESS: "Address", ID: "ID", EMAIL: "Email", PHONE: "Phone", DATE: "Date", AGE: "Age", URL: "URL", RARE: "Rare",
    DRUG: "Drug", DISEASE: "Disease", TEST: "Test", REGIMEN: "Regimen", OUTCOME: "Outcome",
  },
  ja: {
    FACILITY: "施設", NAME: "氏名", ADDRESS: "住所", ID: "ID", EMAIL: "メール", PHONE: "電話", DATE: "日付", AGE: "年齢", URL: "URL", RARE: "希少",
    DRUG: "薬剤", DISEASE: "病名", TEST: "検査", REGIMEN: "レジメン", OUTCOME: "治療結果",
  },
});

const t = messages({
  en: { unexpected: "Something went wrong on this page. Reload it and try again.", unknown: "That did not work ({code}). Reload the page and try again." },
  ja: { unexpected: "画面の処理中に問題が起きました。再読み込みしてやり直してください。", unknown: "処理できませんでした（{code}）。再読み込みしてやり直してください。" },
});

export type Problems = Record<string, Record<Language, string>>;

const problems = new Map<string, Record<Language, string>>(Object.entries({ ...generalProblems, ...fileProblems, ...mailProblems, ...markupProblems, ...parquetProblems, ...pdfProblems, ...tableProblems, ...documentProblems }));

/** Words fault codes. In a text, {0} stands for the first argument of fault.New, and {0|one|many} for the word that suits its number. */
export function registerProblems(worded: Problems): void {
  for (const [code, texts] of Object.entries(worded)) problems.set(code, texts);
}

function valueText(value: unknown): string | number {
  if (typeof value === "string" || typeof value === "number") return value;
  return Array.isArray(value) ? value.map(valueText).join(current === "ja" ? "、" : ", ") : causeText(value as Cause);
}

/** Words a fault, and the faults within it, in the user's language. */
export function causeText({ code, variant, values }: Cause): string {
  const text = problems.get(variant ? `${code}.${variant}` : code)?.[current];
  // A page that was opened before an upgrade can meet a newer code.
  return text ? fill(text, Object.fromEntries((values ?? []).map(valueText).entries())) : t("unknown", { code });
}

/** Says what went wrong, in the user's language. */
export const problemText = (error: unknown): string => (error instanceof ApiError ? causeText(error) : t("unexpected"));
