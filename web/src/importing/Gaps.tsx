import type { Import } from "../api/types";
import { causeText, messages } from "../shared/i18n";
import { omittedName } from "../shared/omitted";

const t = messages({
  en: {
    omitted: "{file}: left out, as it cannot be examined: {parts}",
    unreadable: "{file}: {n} {n|record was|records were} left out as unreadable",
  },
  ja: {
    omitted: "{file}：内容を検査できないため除外しました：{parts}",
    unreadable: "{file}：読み込めない{n}件のレコードを除外しました",
  },
});

/** What a file has that its import could not take. */
export function Gaps({ file: { name, gaps } }: { file: Import["files"][number] }) {
  const parts = Object.entries(gaps?.omitted ?? {}).map(([kind, count]) => `${omittedName(kind)} (${count})`).join(", ");
  return (
    <>
      {!!gaps?.unreadable && (
        <details class="danger">
          <summary>{t("unreadable", { file: name, n: gaps.unreadable })}</summary>
          {(gaps.causes?.map(causeText) ?? gaps.places)?.map((place) => <p>{place}</p>)}
        </details>
      )}
      {parts && <p class="caution">{t("omitted", { file: name, parts })}</p>}
    </>
  );
}
