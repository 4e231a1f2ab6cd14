import { Select } from "../shared/Form";
import { labelName } from "../shared/i18n";
import { identifierLabels } from "../shared/names";
import type { Particular } from "./draft";
import { t } from "./messages";

interface Props {
  strings: Particular[];
  /** The string that is being typed. */
  typed: Particular;
  type: (typed: Particular) => void;
  add: (event: Event) => void;
  remove: (term: string) => void;
}

/** A table's particular strings. */
export function Strings({ strings, typed, type, add, remove }: Props) {
  return (
    <section class="stack table-strings">
      <div><h2>{t("strings")}</h2><p class="muted">{t("stringsLead")}</p></div>
      {strings.length > 0 && (
        <ul class="scrolls">
          {strings.map(({ term, label, text }) => (
            <li key={term} class="row">
              <span class={`badge label-${label}`}>{labelName(label)}</span>
              <span class="grow">{term} → {text === undefined ? <span class="muted">{t("asLabel")}</span> : text || t("nothing")}</span>
              <button type="button" name="remove-string" class="quiet small danger" onClick={() => remove(term)}>{t("takeOut")}</button>
            </li>
          ))}
        </ul>
      )}
      <form class="row" onSubmit={add}>
        <input name="string" required autocomplete="off" aria-label={t("term")} placeholder={t("term")} value={typed.term} onInput={(event) => type({ ...typed, term: event.currentTarget.value })} />
        <Select name="string-label" label={t("label")} value={typed.label} options={identifierLabels} text={labelName} set={(label) => type({ ...typed, label })} />
        <input name="string-text" autocomplete="off" aria-label={t("own")} placeholder={t("own")} value={typed.text ?? ""} onInput={(event) => type({ ...typed, text: event.currentTarget.value || undefined })} />
        <button name="add-string">{t("add")}</button>
      </form>
    </section>
  );
}
