import { useState } from "preact/hooks";
import { download } from "../api/client";
import type { Project, Readiness, ReportLanguage } from "../api/types";
import { Field, Select } from "../shared/Form";
import { useAction } from "../shared/hooks";
import { ErrorNotice } from "../shared/Page";
import { KeyFile, keyText } from "./KeyFile";
import { t } from "./messages";
import { Finalise } from "./Releases";

interface Props {
  project: Project;
  ready: Readiness;
  /** Set while ready is that of other choices. */
  stale: boolean;
  unreviewed: boolean;
  language: ReportLanguage;
  setLanguage: (language: ReportLanguage) => void;
  /** Called whenever the list of releases may have changed. */
  recorded: () => void;
}

const keys = ["projectKey", "ownKey", "fileKey"] as const;
const languages = ["records", "ja", "en"] as const;

export const recordsIn = ({ confirmed, automatic, unreviewed }: Readiness): number => confirmed + automatic + unreviewed;

export const rarityBlocks = ({ rarity }: Readiness): boolean => !!rarity && (!rarity.done || rarity.undecided > 0);

export function Make({ project, ready, stale, unreviewed, language, setLanguage, recorded }: Props) {
  const action = useAction();
  const [chosen, setChosen] = useState<(typeof keys)[number]>("projectKey");
  const [keyFile, setKeyFile] = useState<File>();
  const [made, setMade] = useState<number>();
  const [prompting, setPrompting] = useState(false);
  const key = ready.oneTimeKey ? "ownKey" : chosen;
  const total = recordsIn(ready);
  const blocked = rarityBlocks(ready) || ready.groupsFail;
  const make = async () => {
    setMade(undefined);
    const choices = { unreviewed, language, newKey: key === "ownKey", key: key === "fileKey" ? await keyText(keyFile) : undefined };
    const name = await download("POST /projects/{project}/releases", { project: project.id, body: choices }).finally(recorded);
    setMade(Number(/\d+/.exec(name)?.[0]));
    setPrompting(ready.standard === "tokumei");
  };
  return (
    <>
      <form class="card stack" id="make-release" onSubmit={action.submit(make)}>
        <h2>{t("make")}</h2>
        <div class="release-choices">
          <Field label={t("language")}>
            <Select name="report-language" label={t("language")} value={language ?? "records"} options={languages} text={t} set={(next) => setLanguage(next === "records" ? undefined : next)} />
          </Field>
          <Field label={t("key")} hint={t(`${key}Hint`)}>
            <Select name="key" label={t("key")} value={key} options={ready.oneTimeKey ? [key] : keys} text={t} set={setChosen} />
          </Field>
          {key === "fileKey" && <KeyFile set={setKeyFile} />}
        </div>
        <ErrorNotice error={action.error} />
        {made && <p class="notice ok" role="status">{t("saved", { id: String(made) })}</p>}
        <div class="row">
          <button name="download" class="primary" disabled={!total || blocked || stale || action.busy}>{action.busy ? t("preparing") : t("download", { n: total })}</button>
          {total > 0 && <span class={blocked ? "caution" : "muted"}>{blocked ? t("blocked") : t("zip", { n: ready.files })}</span>}
        </div>
      </form>
      {prompting && made && <Finalise project={project} language={language} id={made} written close={() => { setPrompting(false); recorded(); }} />}
    </>
  );
}
