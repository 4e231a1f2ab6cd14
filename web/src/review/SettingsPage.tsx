import "./settings.css";
import "../projects/problems";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Project, Settings } from "../api/types";
import { Field } from "../shared/Form";
import { useAction, useLoad } from "../shared/hooks";
import { messages } from "../shared/i18n";
import { Await, ErrorNotice, Page } from "../shared/Page";
import { Unsaved } from "../shared/Unsaved";

const t = messages({
  en: {
    title: "Review settings", lead: "How many people read each record, and how the project learns from them.", agreement: "Agreement", learn: "Learning",
    reviewers: "Reviewers per record", reviewersHint: "Each reviews without seeing the others' marks. The project needs at least this many members.",
    secondShare: "Records with a second review (%)", secondShareHint: "With one reviewer, this share is read by a second person as a spot check.",
    maxRounds: "Rounds before a manager decides", maxRoundsHint: "How often differences go back to the reviewers. With 0 they go straight to a manager.",
    uncertainFirst: "Most uncertain records first", uncertainFirstHint: "The model learns most from them. Otherwise records come in the order of import.",
    learning: "Learn from confirmed records", learningHint: "Corrections improve the candidates of records that nobody has opened.",
    trainEvery: "Train after this many confirmed records", trainEveryHint: "A new model goes live only if it passes its checks.",
    measure: "Measuring the review", withheldShare: "Records with a withheld candidate (%)",
    withheldShareHint: "One candidate is withheld to see whether reviewers add it, and always put back. This gives the estimate of what was missed. 0 turns it off.",
    save: "Save", saved: "Saved.",
  },
  ja: {
    title: "確認の設定", lead: "1件を何人で確認するか、確認結果からどう学習するかを設定します。", agreement: "複数人での確認", learn: "学習",
    reviewers: "1件を確認する人数", reviewersHint: "互いのマークを見ずに確認します。この人数以上のメンバーが必要です。",
    secondShare: "2人目も確認する割合（%）", secondShareHint: "確認する人数が1人のとき、この割合のレコードを抜き取りでもう1人が確認します。",
    maxRounds: "管理者が判断するまでの照合回数", maxRoundsHint: "相違を担当者に差し戻す回数です。0 にすると、すぐに管理者が判断します。",
    uncertainFirst: "判定に迷ったレコードから確認する", uncertainFirstHint: "学習の効果が高い順になります。オフのときは取り込んだ順です。",
    learning: "確定したレコードから学習する", learningHint: "修正内容を、まだ誰も開いていないレコードの候補に反映します。",
    trainEvery: "再学習するまでの確定件数", trainEveryHint: "新しいモデルは、検査に合格したときだけ使われます。",
    measure: "見逃しの測定", withheldShare: "候補を1つ非表示にするレコードの割合（%）",
    withheldShareHint: "担当者が見つけられるかを測り、見逃しの推定に使います。非表示にした候補は必ず元に戻します。0 にすると行いません。",
    save: "保存", saved: "保存しました。",
  },
});

export function SettingsPage({ project }: { project: Project }) {
  const loaded = useLoad(() => api("GET /projects/{project}/settings", { project: project.id }), []);
  return <Page title={t("title")} lead={t("lead")}><Await loaded={loaded}>{(initial) => <SettingsForm project={project} initial={initial} />}</Await></Page>;
}

function SettingsForm({ project, initial }: { project: Project; initial: Settings }) {
  const [settings, setSettings] = useState(initial);
  const [saved, setSaved] = useState<Settings>();
  const action = useAction();
  const save = async () => {
    await api("PUT /projects/{project}/settings", { project: project.id, body: settings });
    setSaved(settings);
  };
  // The box keeps its own text, and the browser refuses to submit one that is empty or out of range.
  const number = (name: "reviewers" | "secondShare" | "maxRounds" | "trainEvery" | "withheldShare", min: number, max: number, applies = true) => (
    <Field label={t(name)} hint={t(`${name}Hint`)}>
      <input type="number" name={name} required min={min} max={max} disabled={!applies} defaultValue={initial[name]}
        onInput={({ currentTarget: box }) => box.validity.valid && setSettings((last) => ({ ...last, [name]: box.valueAsNumber }))} />
    </Field>
  );
  const toggle = (name: "uncertainFirst" | "learning") => (
    <div class="form-field">
      <label class="check"><input type="checkbox" name={name} checked={settings[name]} onChange={() => setSettings((last) => ({ ...last, [name]: !last[name] }))} />{t(name)}</label>
      <small>{t(`${name}Hint`)}</small>
    </div>
  );
  const form = (
    <form class="card stack settings" onSubmit={action.submit(save)}>
      <div class="halves">
        <section class="stack">
          <h2>{t("agreement")}</h2>
          {number("reviewers", 1, 5)}
          {number("secondShare", 0, 100, settings.reviewers === 1)}
          {number("maxRounds", 0, 10)}
        </section>
        <section class="stack">
          <h2>{t("learn")}</h2>
          {toggle("learning")}
          {number("trainEvery", 1, 100_000, settings.learning)}
          {toggle("uncertainFirst")}
          <h2>{t("measure")}</h2>
          {number("withheldShare", 0, 100)}
        </section>
      </div>
      <ErrorNotice error={action.error} />
      <div class="row">
        <button type="submit" class="primary" disabled={action.busy}>{t("save")}</button>
        <span class="muted" role="status">{saved === settings && t("saved")}</span>
      </div>
    </form>
  );
  return <>{form}{JSON.stringify(settings) !== JSON.stringify(saved ?? initial) && <Unsaved />}</>;
}
