// Teaches the three gestures on the demo's records that have planted mistakes. It shows nothing anywhere else.
import "./guide.css";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Answer } from "../api/routes";
import type { Review } from "../api/types";
import { useLoad } from "../shared/hooks";
import { messages } from "../shared/i18n";
import { identifierLabels } from "../shared/names";

const t = messages({
  en: {
    title: "Practice", intro: "The demo has planted two mistakes in this fictional record. They are not the machine’s.",
    mark: "Mark the missed name", markHow: "Drag over it, then press {key}.",
    remove: "Take off the needless mark", removeHow: "Click it, then press Delete.",
    confirm: "Confirm", confirmHow: "Press Enter to read on to the end, and to confirm.",
    show: "Show the answers", done: "Done",
  },
  ja: {
    title: "練習", intro: "この架空のレコードには、練習用に誤りを2つ入れてあります。自動検出の誤りではありません。",
    mark: "見落とされた氏名をマーク", markHow: "ドラッグで選び、{key} キーを押します。",
    remove: "不要なマークを外す", removeHow: "クリックして、Delete キーを押します。",
    confirm: "確定する", confirmHow: "Enter キーで最後まで読み、確定します。",
    show: "答えを見る", done: "できました",
  },
});

const nameKey = identifierLabels.indexOf("NAME") + 1;

type Exercise = Answer<"GET /projects/{project}/exercises">[number];

// Asked once a project, so that the guide is there from a later record's first paint.
const known = new Map<number, Exercise[]>();

export function Guide({ project, review, result }: { project: number; review: Review; result: Review["result"] }) {
  useLoad(async () => void (known.has(project) || known.set(project, await api("GET /projects/{project}/exercises", { project }))), []);
  const [answers, setAnswers] = useState(false);
  const exercise = known.get(project)?.find(({ record }) => record === review.id);
  if (!exercise || !review.editable) return null;

  const { field, missed, needless } = exercise;
  const masks = (result.spans[field] ?? []).filter((span) => identifierLabels.some((label) => label === span.label));
  const written = (span: Exercise["missed"]) => Array.from(review.fields[field]?.text ?? "").slice(span.start, span.end).join("");
  const steps = [
    { name: "mark", answer: written(missed), done: masks.some((span) => span.start <= missed.start && missed.end <= span.end) },
    { name: "remove", answer: written(needless), done: !masks.some((span) => span.start < needless.end && needless.start < span.end) },
    { name: "confirm", answer: "", done: false },
  ] as const;
  const current = steps.find((step) => !step.done);
  return (
    <section class="guide" aria-label={t("title")}>
      <p class="row">
        <span class="grow"><b>{t("title")}</b> {t("intro")}</span>
        <button type="button" name="answers" class="quiet small" aria-pressed={answers} onClick={() => setAnswers(!answers)}>{t("show")}</button>
      </p>
      <ol aria-live="polite">
        {steps.map((step, i) => (
          <li key={step.name} data-step={step.name} data-done={step.done} aria-current={step === current ? "step" : undefined}>
            <b>{step.done ? "✓" : `${i + 1}.`} {t(step.name)}</b> {answers && step.answer && <q>{step.answer}</q>}
            <small>{step.done ? t("done") : t(`${step.name}How`, { key: nameKey })}</small>
          </li>
        ))}
      </ol>
    </section>
  );
}
