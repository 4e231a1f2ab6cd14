import type { Excerpt, Label } from "../../api/types";

export type Verdict = "none" | "cleared" | "masked";
export interface HitExample { excerpt: Excerpt; field: number; start: number; end: number; markable: boolean; kept: boolean }
/** decided counts the hits that block a release for want of a verdict. */
export interface HitGroup { id: string; text: string; label: Label; verdict: Verdict; hits: number; decided: number; examples: HitExample[] }
export interface SweepFigures { sought: number; masked: number; cleared: number; open: number }
export interface HitPage { figures: SweepFigures; groups: HitGroup[]; after: number }
