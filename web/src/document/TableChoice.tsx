import { Select } from "../shared/Form";
import { t } from "./messages";
import { tab, tables, update } from "./tab";

/** A mapping keeps to one table, since another would give two people the same number. */
export const TableChoice = () => (
  <fieldset class="document-table" disabled={tab.rows > 0} title={tab.rows ? t("tableFixed") : undefined}>
    <Select name="table" label={t("table")} value={tab.table} options={tables} text={t} set={(table) => update({ table })} acts />
  </fieldset>
);
