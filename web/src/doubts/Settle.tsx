import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Answer } from "../api/routes";
import type { Label, Project } from "../api/types";
import { Dialog, Field, Select } from "../shared/Form";
import { labelName } from "../shared/i18n";
import { identifierLabels } from "../shared/names";
import { t } from "./messages";

export type Doubt = Answer<"GET /projects/{project}/doubts">["doubts"][number];

export const Contexts = ({ contexts }: Pick<Doubt, "contexts">) => (
  <ul class="doubt-contexts">
    {contexts.map(({ excerpt, marked }) => (
      <li key={excerpt.record}>
        {excerpt.before}
        <mark class={marked ? `label-${excerpt.label}` : "unmarked"} title={t(marked ? "marked" : "unmarked")}>{excerpt.text}</mark>
        {excerpt.after}
      </li>
    ))}
  </ul>
);

/** Says what a decision will do, beside every context, before it is made. */
export function SettleDialog({ project, doubt, readable, settled, close }: { project: Project; doubt: Doubt; readable: boolean; settled: () => void; close: () => void }) {
  const { text } = doubt;
  const [label, setLabel] = useState(doubt.label);
  const kind = readable ? "leave" : "mask";
  const submit = () => api("POST /projects/{project}/doubts/settle", { project: project.id, body: { text, label, readable } }).then(settled);
  return (
    <Dialog title={t(`${kind}Title`, { text })} verb={t(`${kind}Verb`)} danger={readable} submit={submit} close={close}>
      {readable && <p class="notice warning">{doubt.marked ? t("leaveWarning", { n: doubt.marked }) : t("leaveQuiet")}</p>}
      <Contexts contexts={doubt.contexts} />
      {!readable && <Field label={t("label")}><Select<Label> name="label" label={t("label")} value={label} options={identifierLabels} text={labelName} set={setLabel} /></Field>}
      <p class="muted">{t(`${kind}Text`)}</p>
    </Dialog>
  );
}
