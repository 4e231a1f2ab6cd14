/** A step of a ladder, with its size after a colon if it has one: "band:10". */
export type Level = string;

/** A choice without a level has one proposed. */
export interface Choice { header?: string; facilities?: boolean; history?: boolean; level?: Level }

export interface Plan { k: number; columns: Choice[] }

export interface Column { header: string; treatment: string }

/** The last bucket has no upper end. */
export interface Bucket { from: number; to?: number; groups: number; subjects: number }

export interface Sizes { subjects: number; groups: number; smallest: number; buckets: Bucket[] }

export interface ColumnReport { ladder: Level[]; valuesBefore: number; valuesAfter: number; changedCells: number; examples: { before: string; after: string }[] }

export interface Report {
  k: number;
  before: Sizes;
  after: Sizes;
  suppressedSubjects: number;
  suppressedRecords: number;
  records: number;
  cells: number;
  changedCells: number;
  plan: Plan;
  columns: ColumnReport[];
}
