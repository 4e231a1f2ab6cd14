// What one browser tab knows: the document, its corrections, the answer and the mapping.
// All of it is in memory only. It outlives a visit to another page, and ends with the tab.
import { useLayoutEffect, useState } from "preact/hooks";
import { api, saveFile } from "../api/client";
import type { Body } from "../api/routes";
import { DocumentDraft, type Source } from "./DocumentDraft";

/** The built-in tables whose mapping may be kept and used to reveal. */
export const tables = ["roles", "tags", "surrogate", "letters", "symbols"] as const;
export const steps = ["input", "check", "reveal"] as const;

interface State {
  step: (typeof steps)[number];
  table: (typeof tables)[number];
  text: string;
  encoding: string;
  draft: DocumentDraft | null;
  answer: string;
  subject: string;
  /** The CSV. One without rows still holds the secret behind the date offset. */
  mapping: string;
  rows: number;
  savedRows: number;
}

const fresh = { step: "input", text: "", draft: null, answer: "", subject: "", mapping: "", rows: 0, savedRows: 0 } as const;
export const tab: State = { ...fresh, table: "roles", encoding: "utf-8" };
const changes = new EventTarget();

export function update(change: Partial<State>): void {
  Object.assign(tab, change);
  changes.dispatchEvent(new Event("change"));
}

/** Renders the caller again whenever the tab changes. */
export function useTab(): void {
  const [, setRevision] = useState(0);
  useLayoutEffect(() => {
    const changed = () => setRevision((n) => n + 1);
    changes.addEventListener("change", changed);
    return () => changes.removeEventListener("change", changed);
  }, []);
}

export const isUnsaved = () => tab.rows > tab.savedRows;
export const startAfresh = () => update(fresh);

addEventListener("beforeunload", (event) => {
  if (isUnsaved()) event.preventDefault();
});

const settings = (): Omit<Body<"POST /document/examine">, "document"> => ({ table: tab.table, mapping: tab.mapping });

export async function examine(source: Source, fileName?: string): Promise<void> {
  const asked = settings();
  const examined = await api("POST /document/examine", { body: { ...asked, document: source } });
  // The mapping may have been loaded or cleared meanwhile.
  if (tab.mapping !== asked.mapping) return examine(source, fileName);
  update({ step: "check", draft: new DocumentDraft(source, fileName, examined, settings), mapping: examined.mapping });
}

export async function loadMapping(file: File): Promise<void> {
  const mapping = await file.text();
  const { rows, table } = await api("POST /document/mapping", { body: { mapping } });
  update({ mapping, rows, savedRows: rows, subject: "", table: tables.find((each) => each === table) ?? tab.table });
}

export function saveMapping(): void {
  // Reading a file drops the mark by which Excel knows UTF-8.
  saveFile("nanashi-mapping.csv", new Blob([tab.mapping.replace(/^\uFEFF?/, "\uFEFF")], { type: "text/csv" }));
  update({ savedRows: tab.rows });
}
