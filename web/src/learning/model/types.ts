// GET P/model → Models          PUT P/model {version} makes it live; 409 "refused-model"
// POST P/models → {version} starts training; 409 "nothing-to-learn"
// GET P/models?before=VERSION → ModelVersion[], newest first      GET P/models/{version}/misses → Miss[]
import type { Label } from "../../api/types";

/** trainEvery is 0 while learning is off. */
export interface Models { live: number; training: boolean; failed: boolean; untrained: number; trainEvery: number }

export type Reason = "too-little-data" | "leaks-more" | "masks-ordinary" | "masks-protected" | "drops-sure-masks" | "regresses";
export interface Score { leaks: number; lost: number; overmasked: number }
export interface Comparison { records: number; current: Score; candidate: Score }
export interface Report { accepted: boolean; reasons: Reason[]; trained: number; heldOut: Comparison; replay: Comparison; regression: Comparison; newlyMissed: unknown[] }
/** baseline is the version that the gate compared it with. */
export interface ModelVersion { version: number; createdAt: number; records: number; baseline: number; report: Report; erased: boolean }
export interface Miss { record: number; label: Label; before: string; text: string; after: string }
