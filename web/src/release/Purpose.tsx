import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Project } from "../api/types";
import { useAction } from "../shared/hooks";
import { messages } from "../shared/i18n";
import { pagePath } from "../shared/names";
import { ErrorNotice } from "../shared/Page";

const t = messages({
  en: {
    question: "What is the data for?", proposed: "Proposed replacement table: {table}.", use: "Use this table", inUse: "The project uses it.", examples: "See examples",
    unanswered: "Choose one, and a replacement table is proposed. The project now uses {table}.", other: "Until you switch, the release uses {table}.",
    rules: "Your organisation's rules and ethics approval decide what may be handed over.",
    kamei: "Research or statistics inside our organisation", kameiEffect: "Names become tags. Dates are shifted and IDs become tokens, so a patient can be followed over time.",
    tokumei: "Handing over to another organisation", tokumeiEffect: "Dates keep only the month, and addresses the prefecture. Rare terms need a decision, and the key is destroyed afterwards.",
    letters: "A case report or a presentation", lettersEffect: "Names become A and B, and dates keep only the month.",
    roles: "Asking an AI service", rolesEffect: "Names become roles, such as patient and doctor, and dates are shifted.",
    surrogate: "Teaching, or testing a system", surrogateEffect: "Invented names and shifted dates keep the text natural.",
    "safe-harbor": "Sending to the United States, under HIPAA", "safe-harborEffect": "Dates keep only the year, and addresses the state.",
  },
  ja: {
    question: "このデータは何に使いますか？", proposed: "おすすめの置換表：{table}。", use: "この置換表を使う", inUse: "この置換表を使用中です。", examples: "置き換えの例を見る",
    unanswered: "用途を選ぶと、合う置換表を提案します。今の置換表は {table} です。", other: "切り替えるまでは {table} でリリースします。",
    rules: "提供してよいかどうかは、院内の規程と倫理審査に従ってください。",
    kamei: "院内での研究や集計", kameiEffect: "仮名加工情報向けです。氏名はタグに、IDは仮IDになり、日付はずらします。同じ患者の経過を追えます。",
    tokumei: "ほかの病院や企業への提供", tokumeiEffect: "匿名加工情報向けです。日付は月まで、住所は都道府県までになります。希少な語の判断と、作成後の鍵の破棄が必要です。",
    letters: "症例報告や学会発表", lettersEffect: "氏名は A、B になり、日付は月までになります。",
    roles: "生成AIへの入力", rolesEffect: "氏名は［患者］［医師1］などの役割になり、日付はずらします。",
    surrogate: "研修の教材やシステムのテスト", surrogateEffect: "架空の氏名とずらした日付で、自然な文章のまま残します。",
    "safe-harbor": "米国への提供（HIPAA）", "safe-harborEffect": "日付は年だけ、住所は州までになります。",
  },
});

/** Each purpose goes by the name of the built-in table that suits it. */
const purposes = ["kamei", "tokumei", "letters", "roles", "surrogate", "safe-harbor"] as const;
type Name = (typeof purposes)[number];

export function Purpose({ project, changed }: { project: Project; changed: () => void }) {
  const [answer, choose] = useState<Name>();
  const chosen = answer ?? purposes.find((name) => name === project.table);
  const action = useAction();
  const use = (table: Name) => action.run(() => api("PATCH /projects/{project}", { project: project.id, body: { table } }).then(changed));
  return (
    <section class="card stack" id="purpose">
      <h2 id="purpose-question">{t("question")}</h2>
      <div class="purposes" role="radiogroup" aria-labelledby="purpose-question">
        {purposes.map((name) => <label key={name} class="check"><input type="radio" name="purpose" value={name} checked={name === chosen} onChange={() => choose(name)} />{t(name)}</label>)}
      </div>
      <div class="row proposal" aria-live="polite">
        {chosen ? (
          <>
            <p class="grow">
              <b>{t("proposed", { table: chosen })}</b> {t(`${chosen}Effect`)}{" "}
              {chosen === project.table ? t("inUse") : <span class="caution">{t("other", { table: project.table })}</span>}
              <small class="muted">{t("rules")} <a href={pagePath(project, "tables")}>{t("examples")}</a></small>
            </p>
            {chosen !== project.table && <button name="use-proposed" class="primary" disabled={action.busy} onClick={() => use(chosen)}>{t("use")}</button>}
          </>
        ) : <p class="muted">{t("unanswered", { table: project.table })}</p>}
      </div>
      <ErrorNotice error={action.error} />
    </section>
  );
}
