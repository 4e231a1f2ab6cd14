import type { GroupChoice, GroupReport } from "../../api/types";
import { openOnArrows, Select } from "../../shared/Form";
import { formatNumber } from "../../shared/i18n";
import { choiceName, levelName, t } from "./messages";

interface Props { choices: GroupChoice[]; set: (choices: GroupChoice[]) => void }

/** The chosen columns. The report may be of other columns, while a newer one is on its way or has failed. */
export function Choices({ choices, set, report }: Props & { report?: GroupReport }) {
  return (
    <table class="groups-choices">
      <thead><tr>{[t("column"), t("level"), t("values"), t("changed"), t("examples"), ""].map((heading) => <th scope="col">{heading}</th>)}</tr></thead>
      <tbody>
        {choices.map((choice, i) => {
          const counted = report?.columns[report.plan.columns.findIndex(({ header }) => header === choice.header)];
          const setLevel = (level: string) => set(choices.map((other) => (other === choice ? { ...choice, level } : other)));
          return (
            <tr key={choice.header ?? ""}>
              <td>
                <b>{choiceName(choice)}</b> {choice.history && <span class="badge">{t("history")}</span>}
                {choice.facilities && <small class="muted">{t("facilitiesHint")}</small>}
              </td>
              <td>{counted && choice.level && <Select name={`level-${i}`} label={`${t("level")}: ${choiceName(choice)}`} value={choice.level} options={counted.ladder} text={levelName} set={setLevel} />}</td>
              <td>{counted && `${formatNumber(counted.valuesBefore)} → ${formatNumber(counted.valuesAfter)}`}</td>
              <td>{counted && formatNumber(counted.changedCells)}</td>
              <td>{counted?.examples.map(({ before, after }) => <span class="groups-example">{before !== after && <span class="muted">{before || t("blank")} → </span>}{after || t("blank")}</span>)}</td>
              <td><button name={`remove-${i}`} class="quiet small" onClick={() => set(choices.filter((other) => other !== choice))}>{t("remove")}</button></td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

const mostColumns = 16;
/** No header is blank, so this stands for the facilities in free text. */
const facilities = " ";

export function AddColumn({ choices, set, columns, history }: Props & { columns: { header: string }[]; history: boolean }) {
  const label = t(history ? "addHistory" : "add");
  const add = (select: HTMLSelectElement) => {
    set([...choices, select.value === facilities ? { facilities: true, history } : { header: select.value, history }]);
    select.value = "";
  };
  return (
    <select name={history ? "add-history" : "add-column"} aria-label={label} disabled={choices.length >= mostColumns} onKeyDown={openOnArrows} onChange={(event) => add(event.currentTarget)}>
      <option value="">{label}</option>
      {columns.filter(({ header }) => !choices.some((choice) => choice.header === header)).map(({ header }) => <option key={header} value={header}>{header}</option>)}
      {history && !choices.some((choice) => choice.facilities) && <option value={facilities}>{t("facilities")}</option>}
    </select>
  );
}
