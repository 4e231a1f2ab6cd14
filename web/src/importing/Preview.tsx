import "./importing.css";
import type { ComponentChildren } from "preact";
import { messages } from "../shared/i18n";
import { List } from "../shared/List";

const t = messages({
  en: { values: "First values", start: "The start of the text" },
  ja: { values: "先頭の値", start: "本文の先頭" },
});

/** A row for each column of a file: the cells that say what is done with it, then its first values. */
export function ColumnPreview({ headings, columns }: { headings: string[]; columns: { cells: ComponentChildren; values: (string | undefined)[] }[] }) {
  return (
    <List headings={[...headings, t("values")]}>
      {columns.map(({ cells, values }, i) => (
        <tr key={i}>
          {cells}
          <td class="wide"><span class="clip samples">{values.map((value) => value && <span>{value}</span>)}</span></td>
        </tr>
      ))}
    </List>
  );
}

export const TextPreview = ({ text }: { text: string }) => <List headings={[t("start")]}><tr><td><p class="text-start" tabIndex={0}>{text}</p></td></tr></List>;
