import { api } from "../api/client";
import type { Answer, Body } from "../api/routes";
import { language } from "../shared/i18n";

const route = "POST /projects/{project}/tables/form";

export type Form = Answer<typeof route>;
export type Row = Form["rows"][number];
export type Changes = Omit<Body<typeof route>, "source" | "language">;
export type Rule = NonNullable<Changes["rules"]>[number];
export type Particular = Form["strings"][number];

/** A table's TOML, and the rules chosen in the form since. Only the server reads and writes TOML, so it joins the two. */
export interface Draft { source: string; rules: Rule[] }

export const formOf = (project: number, draft: Draft, more: Changes = {}): Promise<Form> => api(route, { project, body: { ...draft, ...more, language: language() } });
