import { useState } from "preact/hooks";
import { api } from "../../api/client";
import type { Project, Term } from "../../api/types";
import { EncodingField } from "../../shared/Encoding";
import { Dialog, FileButton } from "../../shared/Form";
import { useAction, usePaged, useSettled } from "../../shared/hooks";
import { PagedList } from "../../shared/List";
import { pagePath } from "../../shared/names";
import { Empty, ErrorNotice, Page } from "../../shared/Page";
import { Unsaved } from "../../shared/Unsaved";
import { useAsk } from "../../shared/useAsk";
import { t } from "./messages";

/** The terms that count as rare however many people have them. */
export function RareList({ project }: { project: Project }) {
  const ids = { project: project.id, dictionary: "rare" } as const;
  const [typed, setTyped] = useState("");
  const query = useSettled(typed.trim());
  const [total, setTotal] = useState(0);
  const paged = usePaged(async (after) => {
    const page = await api("POST /projects/{project}/dictionaries/{dictionary}/search", { ...ids, body: { query, after } });
    setTotal(page.total);
    return { rows: page.terms, next: page.after };
  }, [query]);

  const [term, setTerm] = useState("");
  const [file, setFile] = useState<File>();
  const [encoding, setEncoding] = useState("utf-8");
  const [outcome, setOutcome] = useState("");
  const action = useAction();
  const add = async () => {
    await api("POST /projects/{project}/dictionaries/{dictionary}/terms", { ...ids, body: { term, label: "RARE" } });
    setTerm("");
    paged.reload();
  };
  const [ask, question] = useAsk();
  const remove = (entry: Term) => ask({
    title: t("removeTitle", { term: entry.term }), text: t("removeText"), verb: t("remove"),
    work: () => api("DELETE /projects/{project}/dictionaries/{dictionary}/terms/{term}", { ...ids, term: entry.id }).then(paged.reload),
  });
  const read = async (picked: File) => {
    const { added, present } = await api("POST /projects/{project}/dictionaries/{dictionary}/import", { ...ids, encoding, body: picked });
    setOutcome(t("imported", { added, present }));
    paged.reload();
  };
  return (
    <Page title={t("rareList")} lead={t("listLead")} actions={<a class="button" id="back" href={pagePath(project, "rarity")}>{t("back")}</a>}>
      <div class="row">
        <form class="row" onSubmit={action.submit(add)}>
          <input name="term" required autocomplete="off" aria-label={t("newTerm")} placeholder={t("newTerm")} value={term} onInput={(event) => setTerm(event.currentTarget.value)} />
          <button type="submit" name="add" class="primary">{t("add")}</button>
        </form>
        <input type="search" name="query" class="search" autocomplete="off" aria-label={t("search")} placeholder={t("search")} value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />
        <FileButton take={([picked]) => setFile(picked)}>{t("import")}</FileButton>
      </div>
      <ErrorNotice error={action.error} />
      {outcome && <div class="notice ok" role="status">{outcome}</div>}
      <PagedList paged={paged} headings={[t("terms", { n: total }), ""]} empty={query ? <Empty title={t("noMatch")} /> : <Empty title={t("emptyList")}><p>{t("importHint")}</p></Empty>}>
        {(entry) => (
          <tr key={entry.id}>
            <td class="wide">{entry.term}</td>
            <td class="fit"><button name="remove" class="quiet small danger" onClick={() => remove(entry)}>{t("remove")}</button></td>
          </tr>
        )}
      </PagedList>
      {question}
      {term && <Unsaved />}
      {file && (
        <Dialog title={t("importTitle", { file: file.name })} verb={t("importVerb")} submit={() => read(file)} close={() => setFile(undefined)}>
          <p>{t("importHint")}</p>
          <EncodingField value={encoding} set={setEncoding} />
        </Dialog>
      )}
    </Page>
  );
}
