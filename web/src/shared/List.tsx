import type { ComponentChildren } from "preact";
import type { Paged } from "./hooks";
import { messages } from "./i18n";
import { ErrorNotice, Loading } from "./Page";

const t = messages({ en: { more: "Show more" }, ja: { more: "さらに表示" } });

/** A table on a card. An empty heading stands above a column of buttons. */
export function List(props: { headings: string[]; children: ComponentChildren }) {
  return (
    <div class="card list">
      <table>
        <thead><tr>{props.headings.map((heading) => (heading ? <th scope="col">{heading}</th> : <td />))}</tr></thead>
        <tbody>{props.children}</tbody>
      </table>
    </div>
  );
}

export function PagedList<T>({ paged, headings, empty, children }: { paged: Paged<T>; headings: string[]; empty: ComponentChildren; children: (row: T) => ComponentChildren }) {
  return (
    <>
      <ErrorNotice error={paged.error} retry={paged.reload} />
      {paged.rows.length > 0 ? <List headings={headings}>{paged.rows.map(children)}</List> : paged.loading ? <Loading /> : !paged.error && empty}
      {paged.more && paged.rows.length > 0 && <button name="more" class="more-rows" disabled={paged.loading} onClick={paged.more}>{t("more")}</button>}
    </>
  );
}
