import type { ExportSummary } from "../api/types";
import type { EstimateResult } from "./estimate/types";

export type Standard = "" | "kamei" | "tokumei" | "safe-harbor";

// GET P/export/readiness?unreviewed= → Readiness
export interface Readiness extends ExportSummary {
  standard: Standard;
  oneTimeKey: boolean;
  /** Only where the standard requires the step. */
  rarity?: { done: boolean; accepted: number; cleared: number; undecided: number };
  groups?: { k: number; suppressedSubjects: number };
  groupsFail: boolean;
  estimate: EstimateResult;
}

// GET P/releases → Release[], newest first
// POST P/releases {unreviewed?, newKey?, key?, language?} → release-N.zip
// POST P/releases/N/download {key?, language?} → release-N.zip
// GET P/releases/N/report?language= → release-N.html       POST P/releases/N/finalise
export interface Release {
  id: number;
  at: number;
  user: string;
  state: "started" | "failed" | "written" | "earlier";
  records: number;
  unreviewed: number;
  standard: Standard;
  key: "" | "project" | "file" | "own";
  fingerprint: string;
  finalisedAt: number;
}

/** The language of a report. Left out, it is that of most records. */
export type ReportLanguage = "ja" | "en" | undefined;
