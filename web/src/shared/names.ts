import type { Label, Project, Role, State } from "../api/types";
import { messages } from "./i18n";

export const identifierLabels = ["FACILITY", "NAME", "ADDRESS", "ID", "EMAIL", "PHONE", "DATE", "AGE", "URL", "RARE"] satisfies Label[];
export const protectedLabels: Label[] = ["DRUG", "DISEASE", "TEST", "REGIMEN", "OUTCOME"];

/** Each role includes the ones before it. */
export const roles: Role[] = ["reviewer", "manager", "admin"];

/** Decides what is shown. What is allowed is for the server to decide. */
export const hasRole = (project: Project, needed: Role): boolean => roles.indexOf(project.role) >= roles.indexOf(needed);

export const roleName = messages<Role>({
  en: { reviewer: "Reviewer", manager: "Manager", admin: "Admin" },
  ja: { reviewer: "確認担当者", manager: "データ管理者", admin: "プロジェクト管理者" },
});

export const states: State[] = ["confirmed", "automatic", "held", "escalated", "disputed", "pending", "detecting"];

export const stateName = messages<State>({
  en: { detecting: "Detecting", pending: "To review", disputed: "Differences", escalated: "For a manager", confirmed: "Confirmed", held: "Held", automatic: "No review needed" },
  ja: { detecting: "検出中", pending: "確認待ち", disputed: "相違あり", escalated: "管理者の判断待ち", confirmed: "確定", held: "保留", automatic: "確認不要" },
});

export const recordCount = (project: Project): number => states.reduce((sum, state) => sum + project.counts[state], 0);

/** Records that wait for people: a first review, a round of differences or a manager. */
export const inReview = (counts: Project["counts"]): number => counts.pending + counts.disputed + counts.escalated;

export const pagePath = (project: Project, page: string): string => `#/p/${project.id}/${page}`;
