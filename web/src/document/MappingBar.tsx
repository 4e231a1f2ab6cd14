// The state of the tab's mapping, and saving, loading and clearing it.
import { useState } from "preact/hooks";
import { Dialog, FileButton } from "../shared/Form";
import { useAction } from "../shared/hooks";
import { ErrorNotice } from "../shared/Page";
import { t } from "./messages";
import { isUnsaved, loadMapping, saveMapping, startAfresh, tab } from "./tab";

export function MappingBar() {
  const action = useAction();
  const [asked, setAsked] = useState<{ verb: "load" | "afresh"; work: () => Promise<void> }>();
  const replace = (verb: "load" | "afresh", work: () => Promise<void>) => (isUnsaved() ? setAsked({ verb, work }) : action.run(work));
  return (
    <>
      <div class="document-mapping row" role="group" aria-label={t("mapping")}>
        <span title={t("mappingHint")} class={isUnsaved() ? "caution" : "muted"}>{t(!tab.rows ? "noRows" : isUnsaved() ? "unsavedRows" : "savedRows", { n: tab.rows })}</span>
        <button type="button" name="save-mapping" title={t("saveHint")} disabled={!tab.rows} onClick={saveMapping}>{t("save")}</button>
        <FileButton accept=".csv" take={([file]) => file && replace("load", () => loadMapping(file))}>{t("load")}</FileButton>
        <button type="button" name="afresh" onClick={() => replace("afresh", () => Promise.resolve(startAfresh()))}>{t("afresh")}</button>
      </div>
      <ErrorNotice error={action.error} />
      {asked && (
        <Dialog title={t("loseTitle")} verb={t(asked.verb)} danger submit={asked.work} close={() => setAsked(undefined)}>
          <p>{t("loseText")}</p>
          <p class="muted">{t("saveHint")}</p>
          <div><button type="button" disabled={!isUnsaved()} onClick={saveMapping}>{t("saveFirst")}</button></div>
        </Dialog>
      )}
    </>
  );
}
