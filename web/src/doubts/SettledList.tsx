import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Project } from "../api/types";
import { Dialog } from "../shared/Form";
import { usePaged } from "../shared/hooks";
import { formatTime, labelName } from "../shared/i18n";
import { PagedList } from "../shared/List";
import { Empty } from "../shared/Page";
import { t } from "./messages";

/** The decisions that are in force, each of which can be taken back. */
export function SettledList({ project }: { project: Project }) {
  const paged = usePaged(async (after) => {
    const page = await api("GET /projects/{project}/doubts/settled", { project: project.id, after });
    return { rows: page.settled, next: page.after };
  }, []);
  const [asked, setAsked] = useState<(typeof paged.rows)[number]>();
  const takeBack = (id: number) => api("POST /projects/{project}/doubts/unsettle", { project: project.id, body: { id } }).then(paged.reload);
  return (
    <>
      <PagedList paged={paged} headings={[t("string"), t("decision"), t("when"), ""]} empty={<Empty title={t("noneSettled")} />}>
        {(row) => (
          <tr key={row.id} data-doubt={row.text}>
            <td class="doubt-text">{row.text}</td>
            <td class="wide">{row.readable ? t("left") : t("maskedAs", { label: labelName(row.label) })}</td>
            <td class="fit">{formatTime(row.at)}</td>
            <td class="fit"><button name="take-back" class="small" onClick={() => setAsked(row)}>{t("takeBack")}</button></td>
          </tr>
        )}
      </PagedList>
      {asked && (
        <Dialog title={t("takeBackTitle", { text: asked.text })} verb={t("takeBackVerb")} danger={!asked.readable} submit={() => takeBack(asked.id)} close={() => setAsked(undefined)}>
          {asked.readable ? <p>{t("unleaveText")}</p> : <p class="notice warning">{t("unmaskText")}</p>}
        </Dialog>
      )}
    </>
  );
}
