import { Select } from "../shared/Form";
import { labelName } from "../shared/i18n";
import type { Row, Rule } from "./draft";
import { operationName, t } from "./messages";

/** A row for each label. chosen has the rules that may be newer than the rows. */
export function RuleRows({ rows, chosen, stale, set }: { rows: Row[]; chosen: Rule[]; stale: boolean; set: (rule: Rule) => void }) {
  return (
    <table class="table-rules">
      <thead><tr><th scope="col">{t("label")}</th><th scope="col">{t("operation")}</th><th scope="col">{t("example")}</th></tr></thead>
      <tbody>
        {rows.map((row) => {
          const { label, choices } = row;
          const { op, argument } = chosen.find((rule) => rule.label === label) ?? row;
          const choice = (name: string) => choices.find((each) => each.op === name);
          const parameter = choice(op)?.parameter;
          const current = !stale || (op === row.op && argument === row.argument);
          return (
            <tr key={label} data-label={label}>
              <th scope="row"><span class={`badge label-${label}`}>{labelName(label)}</span></th>
              <td>
                <Select name="op" label={t("operationOf", { label: labelName(label) })} value={op} options={choices.map((each) => each.op)}
                  text={(name) => (name === op || !choice(name)?.example ? operationName(name) : `${operationName(name)} — ${choice(name)?.example}`)}
                  set={(next) => set({ label, op: next, argument: choice(next)?.argument })} />
                {parameter && (
                  <label class="check">
                    <small class="muted">{t(parameter)}</small>
                    <input name="argument" autocomplete="off" value={argument} onInput={(event) => set({ label, op, argument: event.currentTarget.value })} />
                  </label>
                )}
              </td>
              <td><span class="muted">{row.sample} → </span><output class={`label-${label}`}>{current ? row.example || t("nothing") : "…"}</output></td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
