import "./tables.css";
import { useEffect, useState } from "preact/hooks";
import { api, saveFile } from "../api/client";
import type { Project, Table } from "../api/types";
import { useAction, useLoad, useSettled } from "../shared/hooks";
import { messages } from "../shared/i18n";
import { hasRole } from "../shared/names";
import { Await, ErrorNotice } from "../shared/Page";

const t = messages({
  en: {
    table: "Table", inUse: "{name} (in use)", use: "Use for this project", source: "Rules of the table, in TOML",
    name: "Save as", saveAndUse: "Save and use", save: "Save", remove: "Delete", download: "Download",
    builtin: "A built-in table stays as it is. Your changes are saved under a new name.",
    replaces: "Saving replaces the table “{name}”.",
    readOnly: "You can try a table here. Only a manager can change the project's.",
  },
  ja: {
    table: "置換表", inUse: "{name}（使用中）", use: "このプロジェクトで使う", source: "置換表の規則（TOML）",
    name: "保存名", saveAndUse: "保存して使う", save: "保存", remove: "削除", download: "ダウンロード",
    builtin: "組み込みの置換表は変更されません。編集内容は別の名前で保存します。",
    replaces: "保存すると置換表「{name}」を上書きします。",
    readOnly: "ここでは置換表を試せます。プロジェクトの置換表を変更できるのはデータ管理者だけです。",
  },
});

interface Props {
  project: Project;
  /** Gets the source on show: at first, on a switch, and whenever typing pauses. */
  preview: (source: string) => void;
  /** Gets the project after its table was switched or saved. */
  onChange: (project: Project) => void;
}

/** Switches a project's replacement table, or edits one and saves it under a name. */
export function TableEditor(props: Props) {
  const tables = useLoad(() => api("GET /projects/{project}/tables", { project: props.project.id }), [props.project.id]);
  return <Await loaded={tables}>{(list) => <Editor {...props} tables={list} reload={tables.reload} />}</Await>;
}

function Editor({ project, preview, onChange, tables, reload }: Props & { tables: Table[]; reload: () => void }) {
  const inUse = project.table;
  const [chosen = inUse, setChosen] = useState<string>();
  // Edits are kept by table, so that a look at another one loses nothing.
  const [drafts, setDrafts] = useState(new Map<string, string>());
  const [typedName, setTypedName] = useState<string>();
  const action = useAction();
  const table = tables.find((each) => each.name === chosen);
  const source = drafts.get(chosen) ?? table?.source ?? "";
  const edited = source !== table?.source;
  const name = typedName ?? (table?.builtin ? `my-${chosen}` : chosen);
  const settled = useSettled(source);
  useEffect(() => preview(settled), [settled]);

  const choose = (next: string) => {
    setChosen(next);
    setTypedName(undefined);
  };
  const use = async (next: string) => onChange(await api("PATCH /projects/{project}", { project: project.id, body: { table: next } }));
  const save = async (andUse: boolean) => {
    const saved = name.trim();
    await api("PUT /projects/{project}/tables", { project: project.id, body: { name: saved, source } });
    setDrafts(new Map([...drafts].filter(([key]) => key !== chosen)).set(saved, source));
    choose(saved);
    reload();
    if (andUse || saved === inUse) await use(saved);
  };
  const remove = async () => {
    await api("DELETE /projects/{project}/tables/{name}", { project: project.id, name: chosen });
    choose(inUse);
    reload();
  };

  const manages = hasRole(project, "manager");
  const replaces = name.trim() !== chosen && tables.some((each) => !each.builtin && each.name === name.trim());
  return (
    <form class="table-editor" onSubmit={action.submit(() => save(true))}>
      <div class="row">
        <select name="table" aria-label={t("table")} value={chosen} onChange={(event) => choose(event.currentTarget.value)}>
          {tables.map((each) => <option key={each.name} value={each.name}>{each.name === inUse ? t("inUse", { name: each.name }) : each.name}</option>)}
        </select>
        {manages && chosen !== inUse && !edited && <button type="button" name="use" class="primary" disabled={action.busy} onClick={() => action.run(() => use(chosen))}>{t("use")}</button>}
        <span class="grow" />
        <button type="button" class="quiet" onClick={() => saveFile(`${chosen}.toml`, new Blob([source]))}>{t("download")}</button>
        {manages && table && !table.builtin && chosen !== inUse && <button type="button" class="quiet danger" onClick={() => action.run(remove)}>{t("remove")}</button>}
      </div>
      <textarea name="source" aria-label={t("source")} wrap="off" value={source} onInput={(event) => setDrafts(new Map(drafts).set(chosen, event.currentTarget.value))} />
      <ErrorNotice error={action.error} />
      {manages && edited && (
        <div class="row">
          <label class="check grow">
            {t("name")}
            <input name="name" class="grow" required autocomplete="off" value={name} onInput={(event) => setTypedName(event.currentTarget.value)} />
          </label>
          {name.trim() !== inUse && <button type="button" disabled={action.busy} onClick={() => action.run(() => save(false))}>{t("save")}</button>}
          <button class="primary" disabled={action.busy}>{t("saveAndUse")}</button>
        </div>
      )}
      {!manages && <p class="muted">{t("readOnly")}</p>}
      {manages && edited && replaces && <p class="notice warning">{t("replaces", { name })}</p>}
      {manages && table?.builtin && <p class="muted">{t("builtin")}</p>}
    </form>
  );
}
