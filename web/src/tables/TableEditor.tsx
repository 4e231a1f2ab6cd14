import "./tables.css";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { api, ApiError, saveFile } from "../api/client";
import type { Project, Table } from "../api/types";
import { useAction, useLoad, useSettled } from "../shared/hooks";
import { language } from "../shared/i18n";
import { hasRole } from "../shared/names";
import { Await, ErrorNotice, Loading } from "../shared/Page";
import { Unsaved } from "../shared/Unsaved";
import { useAsk } from "../shared/useAsk";
import { type Changes, type Draft, formOf, type Particular } from "./draft";
import { t } from "./messages";
import { RuleRows } from "./RuleRows";
import { Strings } from "./Strings";
import { Guide, Toml } from "./Toml";

interface Props {
  project: Project;
  /** Gets the source on show, if it is a valid table: at first, on a switch, and whenever typing pauses. */
  preview: (source: string) => void;
  /** Gets the project after its table was switched or saved. */
  onChange: (project: Project) => void;
  /** Set on a page of its own, which asks before it is left. A panel closes unasked, and keeps its edits for the next time. */
  asks?: boolean;
}

/** The edits of closed panels, by project. */
const setAside = new Map<number, ReadonlyMap<string, Draft>>();

const blank: Particular = { term: "", label: "FACILITY" };

/** Switches a project's replacement table, or edits one and saves it under a name. */
export function TableEditor(props: Props) {
  const tables = useLoad(() => api("GET /projects/{project}/tables", { project: props.project.id }), [props.project.id]);
  return <Await loaded={tables}>{(list) => <Editor {...props} tables={list} reload={tables.reload} />}</Await>;
}

function Editor({ project, preview, onChange, asks, tables, reload }: Props & { tables: Table[]; reload: () => void }) {
  const inUse = project.table;
  const [chosen = inUse, setChosen] = useState<string>();
  // Edits are kept by table, so that a look at another one loses nothing.
  const [drafts, setDrafts] = useState(setAside.get(project.id) ?? new Map<string, Draft>());
  useLayoutEffect(() => void (asks ? setAside.delete(project.id) : setAside.set(project.id, drafts)), [drafts]);
  const [tab, setTab] = useState<"form" | "toml">("form");
  const [typed, setTyped] = useState(blank);
  const [typedName, setTypedName] = useState<string>();
  const action = useAction();
  const [ask, question] = useAsk();

  const named = (name: string) => tables.find((each) => each.name === name);
  const table = named(chosen);
  const draft = drafts.get(chosen) ?? { source: table?.source ?? "", rules: [] };
  const unsaved = [...drafts].filter(([name, { source, rules }]) => rules.length > 0 || source !== named(name)?.source).map(([name]) => name);
  if (typed.term && !unsaved.includes(chosen)) unsaved.push(chosen);
  const edited = unsaved.includes(chosen);
  const name = (typedName ?? (table?.builtin ? `my-${chosen}` : chosen)).trim();

  const asked = JSON.stringify(draft);
  const settled = useSettled(asked);
  const form = useLoad(() => formOf(project.id, JSON.parse(settled) as Draft), [settled, language()]);
  const stale = settled !== asked || form.loading;
  useEffect(() => void (form.data && preview(form.data.source)), [form.data?.source]);

  const latest = useRef(drafts);
  latest.current = drafts;
  const edit = (next: Draft) => setDrafts((last) => new Map(last).set(chosen, next));
  const forget = (which: string) => setDrafts((last) => new Map([...last].filter(([key]) => key !== which)));
  /** Writes all that the form holds into the TOML, the string that is still being typed included. */
  const written = async (more: Changes = { add: typed.term ? [typed] : [] }): Promise<string> => {
    if (!draft.rules.length && !more.add?.length && !more.remove) return draft.source;
    const { source } = await formOf(project.id, draft, more);
    edit({ source, rules: latest.current.get(chosen)?.rules.filter((rule) => !draft.rules.includes(rule)) ?? [] });
    if (more.add?.length) setTyped(blank);
    return source;
  };
  const choose = (next: string) => {
    setChosen(next);
    setTypedName(undefined);
  };
  const use = async (next: string) => onChange(await api("PATCH /projects/{project}", { project: project.id, body: { table: next } }));
  const store = async (andUse: boolean) => {
    const source = await written();
    await api("PUT /projects/{project}/tables", { project: project.id, body: { name, source } });
    forget(chosen);
    setDrafts((last) => new Map(last).set(name, { source, rules: [] }));
    choose(name);
    reload();
    if (andUse || name === inUse) await use(name);
  };
  const save = (andUse: boolean) => {
    if (name === chosen || named(name)?.builtin !== false) action.run(() => store(andUse));
    else ask({ title: t("replaceTitle", { name }), text: t("replaceText"), verb: t("replace"), work: () => store(andUse) });
  };
  const remove = () => ask({ title: t("removeTitle", { name: chosen }), text: t("removeText"), verb: t("remove"), work: async () => {
    await api("DELETE /projects/{project}/tables/{name}", { project: project.id, name: chosen });
    forget(chosen);
    choose(inUse);
    reload();
  } });
  const discard = () => ask({ title: t("discardTitle", { name: chosen }), text: t("discardText"), verb: t("discard"), work: () => {
    forget(chosen);
    setTyped(blank);
    return Promise.resolve();
  } });
  const toToml = () => action.run(() => written().then(() => setTab("toml")));

  const manages = hasRole(project, "manager");
  // The form would show some earlier table, if the TOML itself is at fault.
  const unreadable = !!form.error && !draft.rules.length && !stale;
  return (
    <div class="table-editor">
      <div class="row">
        <select name="table" aria-label={t("table")} value={chosen} onChange={(event) => choose(event.currentTarget.value)}>
          {tables.map((each) => <option key={each.name} value={each.name}>{each.name === inUse ? t("inUse", { name: each.name }) : each.name}{unsaved.includes(each.name) && " *"}</option>)}
        </select>
        <div class="tabs">
          <button name="form-tab" aria-pressed={tab === "form"} onClick={() => setTab("form")}>{t("formTab")}</button>
          <button name="toml-tab" aria-pressed={tab === "toml"} onClick={toToml}>{t("tomlTab")}</button>
        </div>
        {manages && chosen !== inUse && !edited && <button name="use" class="primary" disabled={action.busy} onClick={() => action.run(() => use(chosen))}>{t("use")}</button>}
        <span class="grow" />
        {edited && <button name="discard" class="quiet" onClick={discard}>{t("discard")}</button>}
        <button name="download-table" class="quiet" onClick={() => action.run(async () => saveFile(`${chosen}.toml`, new Blob([await written()])))}>{t("download")}</button>
        {manages && table && !table.builtin && chosen !== inUse && <button name="delete" class="quiet danger" onClick={remove}>{t("remove")}</button>}
      </div>
      <div key={tab} class="table-body">
        {tab === "toml" ? (
          <>
            <Toml source={draft.source} set={(source) => edit({ source, rules: [] })} />
            {form.data && <Guide rows={form.data.rows} />}
          </>
        ) : unreadable ? <p><button name="mend" onClick={toToml}>{t("mend")}</button></p> : !form.data ? <Loading /> : (
          <>
            {form.data.standard && <p class="muted">{t("standard", { name: form.data.standard })}</p>}
            <RuleRows rows={form.data.rows} chosen={draft.rules} stale={stale || !!form.error} set={(rule) => edit({ ...draft, rules: [...draft.rules.filter(({ label }) => label !== rule.label), rule] })} />
            <Strings strings={form.data.strings} typed={typed} type={setTyped} add={action.submit(() => written())} remove={(term) => action.run(() => written({ remove: [term] }))} />
          </>
        )}
      </div>
      <div class="table-foot stack">
        <ErrorNotice error={action.error ?? form.error} retry={!action.error && isOffline(form.error) ? form.reload : undefined} />
        {manages && edited && (
          <form class="row" onSubmit={(event) => (event.preventDefault(), save(true))}>
            <label class="check grow">
              {t("name")}
              <input name="name" class="grow" required autocomplete="off" value={typedName ?? name} onInput={(event) => setTypedName(event.currentTarget.value)} />
            </label>
            {name !== inUse && <button type="button" name="save" disabled={action.busy} onClick={() => save(false)}>{t("save")}</button>}
            <button name="save-and-use" class="primary" disabled={action.busy}>{t("saveAndUse")}</button>
          </form>
        )}
        {!manages ? <p class="muted">{t("readOnly")}</p> : edited && table?.builtin && <p class="muted">{t("builtin")}</p>}
      </div>
      {question}
      {asks && unsaved.length > 0 && <Unsaved lost={t("lost", { names: unsaved.join(", ") })} />}
    </div>
  );
}

const isOffline = (error: unknown) => error instanceof ApiError && error.status === 0;
