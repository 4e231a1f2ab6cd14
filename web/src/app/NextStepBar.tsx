import "./next-step.css";
import { api } from "../api/client";
import type { Outlook, Project } from "../api/types";
import { useLoad } from "../shared/hooks";
import { messages } from "../shared/i18n";
import { pagePath } from "../shared/names";
import { nextStep, phases, type Step, type StepName } from "./nextStep";

const t = messages({
  en: { import: "Import", review: "Review", release: "Release", next: "Next step", blocks: "Also open:" },
  ja: { import: "取り込み", review: "確認", release: "リリース", next: "次にすること", blocks: "ほかに未対応：" },
});

const stepText = messages<StepName>({
  en: {
    import: "Import the records", awaitImport: "Wait for a manager to import records", reading: "Records are being read and examined",
    review: "Review records ({n} left)", awaitOthers: "{n} {n|record waits|records wait} for somebody else's review", awaitRelease: "Review is done. A manager makes the release",
    releaseRunning: "A release is being made", collect: "Download the release", release: "Release {n} {n|record|records}", released: "All done: release #{n} has been made",
    escalated: "Settle {n} {n|disagreement|disagreements}", held: "Look at {n} held {n|record|records}", attention: "Check {n} {n|flag or term|flags and terms}",
    openHits: "Settle {n} {n|match|matches} of the sweep", countRare: "Count the rare terms", rareUndecided: "Decide on {n} rare {n|term|terms}", finalise: "Destroy the key of {n} {n|release|releases}",
  },
  ja: {
    import: "レコードを取り込む", awaitImport: "データ管理者の取り込みを待っています", reading: "レコードの読み込みと検出を行っています",
    review: "レコードを確認する（残り{n}件）", awaitOthers: "{n}件がほかの担当者の確認を待っています", awaitRelease: "確認は終わりました。リリースはデータ管理者が行います",
    releaseRunning: "リリースを作成しています", collect: "リリースをダウンロードする", release: "{n}件をリリースする", released: "完了：リリース #{n} を作成済みです",
    escalated: "相違{n}件を判断する", held: "保留{n}件を見直す", attention: "要確認{n}件を見る",
    openHits: "最終点検の{n}か所に対応する", countRare: "希少な語を集計する", rareUndecided: "希少な語{n}語を判断する", finalise: "リリース{n}件の鍵を破棄する",
  },
});

const busy = ({ reading, release }: Outlook) => reading || release?.task === "waiting" || release?.task === "running";

/** Where a project stands for the viewer. It keeps its height while it loads, so that nothing below it moves. changes counts those of the page beside it. */
export function NextStepBar({ project, changes }: { project: Project; changes?: number }) {
  const { data } = useLoad(() => api("GET /projects/{project}/outlook", { project: project.id }, { background: true }), [project, changes], (now) => busy(now) && 1500);
  const next = data && nextStep(project, data);
  const link = ({ name, n = 0, page }: Step) => (page
    ? <a key={name} data-next={name} href={pagePath(project, page)}>{stepText(name, { n })}</a>
    : <span data-next={name}>{stepText(name, { n })}</span>);
  return (
    <div class="next-step" role="group" aria-label={t("next")}>
      <ol>{phases.map((phase) => <li key={phase} aria-current={phase === next?.phase ? "step" : undefined}>{t(phase)}</li>)}</ol>
      {next && <p class="next-now"><span class="muted">{t("next")}</span> {link(next.step)}</p>}
      {!!next?.blocks.length && <p class="next-blocks"><span>{t("blocks")}</span>{next.blocks.map(link)}</p>}
    </div>
  );
}
