// GET P/estimate → EstimateResult
export interface EstimateResult {
  /** Candidates withheld in the project, how many of them review caught, and the percentage of records that now get one. */
  trials: number;
  caught: number;
  share: number;
  /** Confirmed records, the identifiers that people added in them, and records that only the machine has read. */
  reviewed: number;
  added: number;
  notCovered: number;
  /** False if there is too little data. left, low and high then mean nothing. */
  enough: boolean;
  trialsNeeded: number;
  recordsNeeded: number;
  left: number;
  low: number;
  high: number;
}
