import { useRef } from "preact/hooks";
import { labelName } from "../shared/i18n";
import type { Row } from "./draft";
import { operationName, t } from "./messages";

/** The table as it is written, with line numbers, which is how a mistake is told. */
export function Toml({ source, set }: { source: string; set: (source: string) => void }) {
  const numbers = useRef<HTMLDivElement>(null);
  return (
    <div class="table-toml">
      <div ref={numbers} class="line-numbers" aria-hidden="true"><pre>{source.split("\n").map((_, i) => i + 1).join("\n")}</pre></div>
      <textarea name="source" aria-label={t("source")} wrap="off" spellcheck={false} value={source} onInput={(event) => set(event.currentTarget.value)}
        onScroll={(event) => numbers.current?.scrollTo(0, event.currentTarget.scrollTop)} />
    </div>
  );
}

/** The operations, and how each is written, come from the server. */
export function Guide({ rows }: { rows: Row[] }) {
  const suitsAll = (op: string) => rows.every((row) => row.choices.some((choice) => choice.op === op));
  const general = rows.find((row) => row.label === "NAME")?.choices.filter(({ op }) => suitsAll(op)) ?? [];
  const lines = [
    ...general.map((choice) => ({ choice, label: t("anyLabel") })),
    ...rows.flatMap((row) => row.choices.filter(({ op }) => !suitsAll(op)).map((choice) => ({ choice, label: row.label }))),
  ];
  return (
    <details class="table-guide" open>
      <summary>{t("guide")}</summary>
      <p>{t("guideLabels")}</p>
      <pre>{'[labels]\nNAME = "letter"'}</pre>
      <p>{rows.map(({ label }) => `${label} (${labelName(label)})`).join(", ")}</p>
      <table>
        <thead><tr><th scope="col">{t("label")}</th><th scope="col">TOML</th><th scope="col">{t("operation")}</th></tr></thead>
        <tbody>{lines.map(({ choice, label }) => <tr key={choice.op}><td>{label}</td><td><code>{choice.toml}</code></td><td>{operationName(choice.op)}</td></tr>)}</tbody>
      </table>
      <p>{t("guideUnread")}</p>
      <p>{t("guideStrings")}</p>
      <pre>{'[strings]\n"山田病院" = "甲病院"\n"kmakabe" = { label = "NAME" }'}</pre>
      <p>{t("guideStandard")}</p>
      <pre>standard = "kamei"</pre>
    </details>
  );
}
