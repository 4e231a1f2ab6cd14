import type { GroupChoice } from "../../api/types";
import { messages } from "../../shared/i18n";

export const t = messages({
  en: {
    title: "Groups", lead: "Age, sex and town together can single someone out. Make such values coarser until at least k people share each combination.",
    scope: "Only the chosen columns are covered. Free text, other columns and the number of a person's rows are not, and may still tell people apart.",
    k: "Smallest group (k)", unreviewed: "Count pending records too", add: "Add a column…", addHistory: "Add a history…",
    facilities: "Facilities named in free text", facilitiesHint: "Facilities are told apart only as far as the table writes them alike for everyone, as tokens do.",
    history: "History", remove: "Remove", propose: "Propose levels", apply: "Apply to releases", withdraw: "Withdraw", withdrawTitle: "Withdraw the plan?",
    withdrawHint: "Later releases will hold every subject, with the values as the table writes them.",
    none: "No plan is applied", applied: "Applied: k = {k}", draft: "Changes not applied yet", counting: "Counting…",
    start: "Choose the columns that someone could know about a person",
    startHint: "Columns such as age, sex, address and dates. A history is a column whose values count as one set for each person, such as the facilities visited or the products bought. Nothing changes until you apply a plan.",
    noRecords: "No record is confirmed yet. Count the pending records to try a plan.",
    column: "Column", level: "Level", values: "Distinct values", changed: "Cells changed", examples: "Examples", blank: "(empty)",
    before: "Before", after: "After", sizes: "{groups} {groups|group|groups}, smallest {smallest}", sizeAxis: "Size of the group", subjects: "People", groups: "Groups", orMore: "{n}+",
    bar: "{subjects} {subjects|person|people} in {groups} {groups|group|groups}", suppressed: "Left out", cost: "Cost",
    suppressedSubjects: "People left out", suppressedRecords: "Records left out", of: "of {n} ({share})",
    everyone: "This plan would leave out everyone. Choose coarser levels or a smaller k.",
    anew: "Who is left out is worked out anew for each release.",
    exact: "As it is", hidden: "Hidden (*)", month: "Month", year: "Year", years: "{n} years", band: "Bands of {n}", municipality: "Municipality", prefecture: "Prefecture", region: "Region",
    prefix: "First {n} {n|character|characters}", pool: "Under {n} people as “other”",
  },
  ja: {
    title: "グループ", lead: "年齢・性別・住所などは、組み合わせると個人の特定につながります。同じ組み合わせの人がk人以上になるまで値を粗くします。",
    scope: "対象は選んだ列だけです。自由記述、選んでいない列、1人あたりの行数は対象外で、そこから個人を見分けられることがあります。",
    k: "最小の人数（k）", unreviewed: "未確認のレコードも数える", add: "列を追加…", addHistory: "履歴を追加…",
    facilities: "自由記述中の施設", facilitiesHint: "施設を区別できるのは、トークンのように、置換表が全員に同じ表記を使う場合だけです。",
    history: "履歴", remove: "外す", propose: "粗さを提案", apply: "リリースに適用", withdraw: "適用をやめる", withdrawTitle: "適用をやめますか？",
    withdrawHint: "以後のリリースには全員が含まれ、値は置換表のとおりになります。",
    none: "未適用", applied: "適用中：k = {k}", draft: "変更はまだ適用されていません", counting: "集計中…",
    start: "第三者が知っていそうな項目の列を選んでください",
    startHint: "年齢、性別、住所、日付などの列です。受診した施設や購入した商品のように、1人分の値をひとまとまりで数える列は「履歴」として追加します。適用するまで何も変わりません。",
    noRecords: "確定したレコードがまだありません。未確認のレコードも数えると試せます。",
    column: "列", level: "粗さ", values: "値の種類", changed: "変わるセル", examples: "例", blank: "（空）",
    before: "加工前", after: "加工後", sizes: "{groups}グループ、最小{smallest}人", sizeAxis: "グループの人数", subjects: "人数", groups: "グループ数", orMore: "{n}以上",
    bar: "{groups}グループ、{subjects}人", suppressed: "除外", cost: "失われるもの",
    suppressedSubjects: "除外される人", suppressedRecords: "除外されるレコード", of: "/ {n}（{share}）",
    everyone: "この設定では全員が除外されます。もっと粗くするか、kを小さくしてください。",
    anew: "除外する人は、リリースのたびに数え直します。",
    exact: "そのまま", hidden: "伏せる（*）", month: "月まで", year: "年まで", years: "{n}年ごと", band: "{n}刻み", municipality: "市区町村まで", prefecture: "都道府県まで", region: "地方まで",
    prefix: "先頭{n}文字", pool: "{n}人未満を「その他」に",
  },
});

const steps = ["exact", "hidden", "month", "years", "band", "municipality", "prefecture", "region", "prefix", "pool"] as const;

/** A level is a step of a ladder, with its size after a colon if it has one: "band:10". */
export function levelName(level: string): string {
  const [name, size] = level.split(":");
  const step = steps.find((known) => known === name);
  if (level === "years:1") return t("year");
  return step ? t(step, { n: Number(size) }) : level;
}

export const choiceName = (choice: GroupChoice): string => choice.header ?? t("facilities");
