import { useState } from "preact/hooks";
import { api } from "../../api/client";
import type { Project, RareTerm, RarityAnalysis } from "../../api/types";
import { Dialog, Select } from "../../shared/Form";
import { useAction, usePaged, useSettled } from "../../shared/hooks";
import { PagedList } from "../../shared/List";
import { pagePath } from "../../shared/names";
import { Empty, ErrorNotice } from "../../shared/Page";
import { t } from "./messages";

type Kind = RareTerm["kind"];
type Reason = RareTerm["reason"];
type Status = (typeof statuses)[number];
type Decision = keyof typeof verbs;

const kinds: Kind[] = ["disease", "drug", "facility", "value", "other"];
const reasons: Reason[] = ["rare-list", "few-in-project", "few-in-release", "accepted-earlier"];
export const statuses = ["undecided", "accepted", "cleared", "replaced", "unreleased"] as const;
const verbs = { accepted: "accept", cleared: "clear", undecided: "undo" } as const;

/** What can be decided of a term that has each status. */
const offers: Record<Status, Decision[]> = {
  undecided: ["accepted", "cleared"], accepted: ["cleared", "undecided"], cleared: ["accepted", "undecided"], replaced: [], unreleased: ["accepted", "cleared"],
};

/** The listed terms of one status, with the means to decide on them. */
export function Terms({ project, analysis, status, decided }: { project: Project; analysis: RarityAnalysis; status: Status; decided: () => void }) {
  const [typed, setTyped] = useState("");
  const query = useSettled(typed.trim());
  const [kind, setKind] = useState<Kind | "">("");
  const [reason, setReason] = useState<Reason | "">("");
  const filter = { status, query, kind: kind || undefined, reason: reason || undefined };
  const [total, setTotal] = useState(0);
  const paged = usePaged(async (after) => {
    const page = await api("POST /projects/{project}/rarity/search", { project: project.id, body: { ...filter, after } });
    setTotal(page.total);
    return { rows: page.terms, next: page.after };
  }, [query, kind, reason]);

  // Rows that are decided leave in place, so that a long list keeps its position.
  const [gone, setGone] = useState<ReadonlySet<RareTerm>>(new Set());
  const [ticked, setTicked] = useState<ReadonlySet<RareTerm>>(new Set());
  const [asked, setAsked] = useState<Decision>();
  const action = useAction();
  const rows = paged.rows.filter((row) => !gone.has(row));
  const selected = rows.filter((row) => ticked.has(row));
  const decide = (to: Decision, chosen: RareTerm[]) => action.run(async () => {
    await api("POST /projects/{project}/rarity/decide", { project: project.id, body: { status: to, terms: chosen.map((row) => row.term) } });
    setGone(new Set([...gone, ...chosen]));
    setTotal(total - chosen.length);
    if (chosen.length === rows.length) paged.reload();
    decided();
  });
  const decideAll = async (to: Decision) => {
    await api("POST /projects/{project}/rarity/decide", { project: project.id, body: { status: to, matching: filter, analysis: analysis.id } });
    paged.reload();
    decided();
  };
  const tick = (row: RareTerm) => setTicked(new Set(ticked.has(row) ? selected.filter((other) => other !== row) : [...selected, row]));

  const offered = offers[status];
  const narrowed = query !== "" || kind !== "" || reason !== "";
  return (
    <>
      <div class="row">
        <nav class="tabs">
          {statuses.map((tab) => <a key={tab} data-status={tab} href={pagePath(project, `rarity/${tab}`)} aria-current={tab === status ? "page" : undefined}>{t(tab)} <small>{analysis.counts[tab] ?? 0}</small></a>)}
        </nav>
        <p class="muted grow beside-tabs">{t(`${status}Lead`)}</p>
      </div>
      <div class="row">
        {offered.length > 0 && rows.length > 0 && (
          <>
            <input type="checkbox" name="select-all" aria-label={t("selectAll")} title={t("selectAll")} checked={selected.length === rows.length} onChange={(event) => setTicked(new Set(event.currentTarget.checked ? rows : []))} />
            <span>{selected.length > 0 ? t("selected", { n: selected.length }) : t("matching", { n: total })}</span>
            {offered.map((to) => selected.length > 0
              ? <button key={to} name={`${verbs[to]}-selected`} disabled={action.busy} onClick={() => decide(to, selected)}>{t(verbs[to])}</button>
              : <button key={to} name={`${verbs[to]}-all`} disabled={paged.loading} onClick={() => setAsked(to)}>{t(verbs[to])}</button>)}
          </>
        )}
        <input type="search" name="query" class="search" autocomplete="off" aria-label={t("search")} placeholder={t("search")} value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />
        <Select<Kind | ""> name="kind" label={t("kind")} value={kind} options={["", ...kinds]} text={(option) => t(option || "anyKind")} set={setKind} />
        <Select<Reason | ""> name="reason" label={t("why")} value={reason} options={["", ...reasons]} text={(option) => t(option || "anyReason")} set={setReason} />
      </div>
      <ErrorNotice error={action.error} />
      <div class="stack rarity-terms" id="terms">
        <PagedList paged={{ ...paged, rows }} headings={["", t("term"), t("kind"), t("people"), t("why"), t("example"), ""]} empty={<Empty title={t(narrowed ? "noMatch" : status === "undecided" ? "noneLeft" : "none")} />}>
          {(row) => (
            <tr key={row.term} data-term={row.term}>
              <td class="fit">{offered.length > 0 && <input type="checkbox" name="select" aria-label={row.term} checked={ticked.has(row)} onChange={() => tick(row)} />}</td>
              <td class="rarity-term">{row.term}</td>
              <td class="fit"><span class="badge">{t(row.kind)}</span></td>
              <td class="fit">{row.subjects}{row.released > 0 && row.released < row.subjects && <small class="muted"> · {t("inRelease", { n: row.released })}</small>}</td>
              <td class={row.reason === "rare-list" ? "fit caution" : "fit muted"}>{t(row.reason)}</td>
              <td class="rarity-quote">
                <a href={pagePath(project, `review/${row.record}`)}>#{row.record}</a> {row.excerpt?.before}<mark class="label-RARE">{row.excerpt?.text}</mark>{row.excerpt?.after}
              </td>
              <td class="fit">{offered.map((to) => <> <button name={verbs[to]} class="small" onClick={() => decide(to, [row])}>{t(verbs[to])}</button></>)}</td>
            </tr>
          )}
        </PagedList>
      </div>
      {asked && (
        <Dialog title={t(`${asked}All`, { n: total })} verb={t(verbs[asked])} submit={() => decideAll(asked)} close={() => setAsked(undefined)}>
          <p>{t("allHint")}</p>
        </Dialog>
      )}
    </>
  );
}
