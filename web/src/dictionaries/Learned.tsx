import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Project, Term } from "../api/types";
import { usePaged, useSettled } from "../shared/hooks";
import { labelName, messages } from "../shared/i18n";
import { PagedList } from "../shared/List";
import { hasRole, protectedLabels } from "../shared/names";
import { Empty } from "../shared/Page";
import { useAsk } from "../shared/useAsk";

const t = messages({
  en: {
    search: "Search the terms", terms: "{n} {n|term|terms}", label: "Label", remove: "Remove", none: "Nothing learned yet", noMatch: "Nothing found",
    removeTitle: "Remove “{term}”?", identifier: "It is no longer proposed, until a reviewer marks it again. Confirmed records keep their marks.",
    protected: "It is no longer protected, and is never learned again. You can still add it to the protected terms by hand.",
  },
  ja: {
    search: "語を検索", terms: "{n}語", label: "ラベル", remove: "削除", none: "学習した語はまだありません", noMatch: "見つかりませんでした",
    removeTitle: "「{term}」を削除しますか？", identifier: "担当者が再びマークするまで、候補に出なくなります。確定済みのレコードのマークは残ります。",
    protected: "保護されなくなり、再び学習されることもありません。保護語の辞書に手で追加することはできます。",
  },
});

/** The identifiers and protected terms that confirmed records have taught. */
export function Learned({ project }: { project: Project }) {
  const [typed, setTyped] = useState("");
  const query = useSettled(typed.trim());
  const [total, setTotal] = useState(0);
  const paged = usePaged(async (after) => {
    const page = await api("POST /projects/{project}/lessons/search", { project: project.id, body: { query, after } });
    setTotal(page.total);
    return { rows: page.terms, next: page.after };
  }, [query]);
  const [ask, question] = useAsk();
  const remove = (entry: Term) => ask({
    title: t("removeTitle", { term: entry.term }), text: t(protectedLabels.includes(entry.label) ? "protected" : "identifier"), verb: t("remove"),
    work: () => api("POST /projects/{project}/lessons/remove", { project: project.id, body: { lesson: entry.id } }).then(paged.reload),
  });
  return (
    <>
      <div class="row">
        <input type="search" name="query" class="search" autocomplete="off" aria-label={t("search")} placeholder={t("search")} value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />
      </div>
      {question}
      <PagedList paged={paged} headings={[t("terms", { n: total }), t("label"), ""]} empty={<Empty title={t(query ? "noMatch" : "none")} />}>
        {(entry) => (
          <tr key={entry.id}>
            <td class="wide">{entry.term}</td>
            <td class="fit"><span class={`badge label-${entry.label}`}>{labelName(entry.label)}</span></td>
            <td class="fit">{hasRole(project, "manager") && <button name="remove" class="quiet small danger" onClick={() => remove(entry)}>{t("remove")}</button>}</td>
          </tr>
        )}
      </PagedList>
    </>
  );
}
