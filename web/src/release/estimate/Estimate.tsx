import "./estimate.css";
import assumptions from "../../../../internal/workbench/review/estimate/assumptions.json";
import type { EstimateResult } from "../../api/types";
import { formatNumber, language } from "../../shared/i18n";
import { t } from "./messages";

function whatIsLacking({ trials: withheld, caught, share, trialsNeeded: withheldNeeded, recordsNeeded }: EstimateResult): string {
  if (!withheldNeeded) return t("noRecords");
  if (!share) return t("off");
  return withheld > 0 && !caught && withheldNeeded === 1 ? t("noneCaught") : t("needed", { withheld: withheldNeeded, records: recordsNeeded });
}

/** How many identifiers are probably left, and what that rests on. */
export function Estimate({ result }: { result: EstimateResult }) {
  const { enough, left, low, high, trials: withheld, caught, added, reviewed, notCovered } = result;
  return (
    <section class="estimate" data-enough={enough}>
      <h2>{t("title")}</h2>
      <dl>
        <div>
          <dt>{t("left")}</dt>
          <dd><b>{enough ? t("about", { n: left }) : t("tooLittle")}</b>{enough && t("interval", { low, high })}</dd>
        </div>
        <div>
          <dt>{t("rate")}</dt>
          <dd><b>{withheld ? `${Math.floor((100 * caught) / withheld)}%` : "–"}</b>{t("rateOf", { caught, withheld })}</dd>
        </div>
        <div>
          <dt>{t("added")}</dt>
          <dd><b>{formatNumber(added)}</b>{t("addedIn", { n: reviewed })}</dd>
        </div>
      </dl>
      <p>{enough ? t("mayBeLow") : whatIsLacking(result)}</p>
      {notCovered > 0 && <p class="notice warning">{t("notCovered", { n: notCovered })}</p>}
      {enough && (
        <details>
          <summary>{t("assumptions")}</summary>
          <ul>{assumptions[language()].map((text) => <li key={text}>{text}</li>)}</ul>
        </details>
      )}
    </section>
  );
}
