import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Output, Project } from "../api/types";
import { Field } from "../shared/Form";
import { useLoad, useSettled } from "../shared/hooks";
import { labelName, messages } from "../shared/i18n";
import { Await, Page } from "../shared/Page";
import { TableEditor } from "./TableEditor";

const t = messages({
  en: {
    title: "Replacement tables", lead: "A table says what each kind of identifier becomes. The one in use applies to every release, confirmed records included.",
    text: "Text to try", result: "Result",
    sample: "Margaret Ellison, 94, was moved from St. Brendan's Hospital on March 3, 2024. Her son can be reached at 617-555-0142. Dr. Okafor has written to St. Brendan's Hospital.",
  },
  ja: {
    title: "置換表", lead: "識別子の種類ごとに置き換え方を決めます。使用中の置換表は、確定済みのレコードを含むすべてのリリースに適用されます。",
    text: "試す文章", result: "結果",
    sample: "佐藤一さん（94歳）は2024年3月3日に山田病院から西川会病院へ転院。連絡先は03-1234-5678。主治医は鈴木先生。山田病院には報告済み。",
  },
});

export function TablesPage({ project, changed }: { project: Project; changed: () => void }) {
  const [source, setSource] = useState<string>();
  const [typed, setTyped] = useState<string>();
  const text = useSettled(typed) ?? t("sample");
  const output = useLoad(async () => (source === undefined ? undefined : api("POST /projects/{project}/tables/preview", { project: project.id, body: { source, text } })), [source, text]);
  return (
    <Page title={t("title")} lead={t("lead")}>
      <div class="tables-page">
        <div class="card"><TableEditor project={project} preview={setSource} onChange={changed} asks /></div>
        <div class="card stack">
          <Field label={t("text")}>
            <textarea name="sample" rows={5} value={typed ?? t("sample")} onInput={(event) => setTyped(event.currentTarget.value)} />
          </Field>
          <h2>{t("result")}</h2>
          <Await loaded={output}>{(data) => data && <Replaced output={data} stale={!!output.error} />}</Await>
        </div>
      </div>
    </Page>
  );
}

function Replaced({ output, stale }: { output: Output; stale: boolean }) {
  const characters = [...output.text];
  const slice = (start?: number, end?: number) => characters.slice(start, end).join("");
  return (
    <p class={stale ? "tried stale" : "tried"}>
      {output.replacements.map(({ span, start, end }, i) => (
        <>
          {slice(output.replacements[i - 1]?.end, start)}
          <mark class={`label-${span.label}`} data-label={labelName(span.label)}>{slice(start, end)}</mark>
        </>
      ))}
      {slice(output.replacements.at(-1)?.end)}
    </p>
  );
}
