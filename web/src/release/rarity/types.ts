import type { Excerpt } from "../../api/types";

export const kinds = ["disease", "drug", "facility", "value", "other"] as const;
export const reasons = ["rare-list", "few-in-project", "few-in-release", "accepted-earlier"] as const;
export const statuses = ["undecided", "accepted", "cleared", "replaced", "unreleased"] as const;

export type Kind = (typeof kinds)[number];
export type Reason = (typeof reasons)[number];
export type Status = (typeof statuses)[number];
export type Decision = Extract<Status, "undecided" | "accepted" | "cleared">;

export interface Settings { k: number; columns: string[] }

export interface Analysis {
  id: number;
  at: number;
  k: number;
  unreviewed: boolean;
  records: number;
  stale: boolean;
  counts: Partial<Record<Status, number>>;
}

export interface RarityState { settings: Settings; analysis?: Analysis }

export interface RareTerm { term: string; kind: Kind; subjects: number; released: number; reason: Reason; status: Status; excerpt: Excerpt }

export interface RarePage { terms: RareTerm[]; total: number; after: number }

export interface Filter { status: Status; query: string; kind?: Kind; reason?: Reason }
