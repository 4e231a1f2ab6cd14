// The JSON API, below /api. /api/openapi.json describes the same routes in full.
// Offsets count Unicode code points, and times are Unix milliseconds. Whatever may
// hold record text (searches, file names, terms) travels in a body, never in a URL.
// P stands for /projects/{project id}.

export type IdentifierLabel = "FACILITY" | "NAME" | "ADDRESS" | "ID" | "EMAIL" | "PHONE" | "DATE" | "AGE" | "URL" | "RARE";
export type ProtectedLabel = "DRUG" | "DISEASE" | "TEST" | "REGIMEN" | "OUTCOME";
export type Label = IdentifierLabel | ProtectedLabel;
export type Treatment = "text" | "keep" | "drop" | IdentifierLabel;
export type Role = "reviewer" | "manager" | "admin";
/** A record stays pending until all its first reviews are in. A disputed one is back with its reviewers, and an escalated one waits for a manager. */
export type State = "detecting" | "pending" | "disputed" | "escalated" | "confirmed" | "held" | "automatic";

/** The body of every failure. The UI translates code, and falls back on message. */
export interface Problem { status: number; code: string; message: string }

// GET /me → User              POST /sign-in {name, password} → User       POST /sign-out
// POST /set-up {token, name, password} → User; the link is /#/set-up/TOKEN, and the demo's /#/enter/TOKEN
// POST /enter {token} → User  PUT /me/password {current, password}
// GET /users → User[]         POST /users {name, password, admin} → User  PATCH /users/{id} {admin?, disabled?, password?}
export interface User { id: number; name: string; admin: boolean; disabled: boolean; fromProvider: boolean }
// GET /sign-in → SignInWays   POST /sign-in/start → {url}                 POST /sign-in/finish {state, code, error} → User
export interface SignInWays { passwords: boolean; providerSite?: string }
// GET /me/tokens → Token[]    POST /me/tokens {name} → Token with secret  DELETE /me/tokens/{id}
export interface Token { id: number; name: string; createdAt: number; usedAt: number; expiresAt: number; secret?: string }
// GET P/members → Member[]    PUT P/members {name, role}                  DELETE P/members/{userId}
export interface Member { userId: number; name: string; role: Role; grantedRole?: Role; groupRole?: Role }

// GET /projects → Project[]   POST /projects {name} → Project   GET P → Project   PATCH P {table?} → Project
export interface Project { id: number; name: string; role: Role; table: string; encoding: string; attention: number; counts: Record<State, number> }

// GET P/settings → Settings   PUT P/settings Settings → Settings, for managers; 422 "bad-review-settings"
export interface Settings {
  /** How many people review each record, 1 to 5. */
  reviewers: number;
  /** With one reviewer, the percentage of records that get a second, 0 to 100. */
  secondShare: number;
  /** How often differences go back to the reviewers before a manager decides, 0 to 10. */
  maxRounds: number;
  uncertainFirst: boolean;
  learning: boolean;
  /** Training starts after this many confirmed records, 1 to 100,000. */
  trainEvery: number;
  /** The percentage of records from which one candidate is withheld, 0 to 100. */
  withheldShare: number;
}

/** model is the version that proposed the span, and is left out for the base model. */
export interface Span { start: number; end: number; label: Label; score: number; reason: string; model?: number }
export interface Override { original: string; replacement: string }
/** spans has a list for each field. A span that a person made has the reason "reviewer". */
export interface Result { spans: Span[][]; overrides: Override[] }
/** Only fields treated as "text" take spans. JSON keys have the kind "key". A typed field got its treatment from its format. */
export interface Field { column?: string; text: string; kind?: string; treatment: Treatment; typed?: boolean }
/** start and end are in the output, and span in the original. */
export interface Replacement { span: Span; start: number; end: number }
export interface Output { text: string; replacements: Replacement[] }

// POST P/next {skip?: record ids} → Next       POST P/records/{id}/open → Review
// PUT P/records/{id}/draft {version, result, activeMs} → {version}; 409 "stale-draft" if version is not the stored one
// POST P/records/{id}/confirm {version, result, activeMs} → Next
// POST P/records/{id}/hold {version, result, activeMs, reason} → Next
// Both also take skip, as next does. activeMs counts from the opening.
// POST P/records/{id}/reopen → Review, pending again with its decision as the draft
// POST P/records/{id}/take-over → Review; a manager makes a disputed record theirs to decide, and opens any other as open does
// POST P/records/{id}/preview {result, table?: TOML to try} → {outputs}; 422 "override-contains-original", "bad-table"
// POST P/records/{id}/occurrences {field, start, end, label} → {spans: Span[][]}, the string's whole-word occurrences
export interface Review {
  id: number;
  file: string;
  line: number;
  state: State;
  holdReason: string;
  /** False for a decided record, and for one that someone else has open. */
  editable: boolean;
  fields: Field[];
  version: number;
  result: Result;
  nearMisses: Span[][];
  outputs: Output[];
  /** The caller's review, or answer in this round, is in and waits for others. reopen takes it back to change it. */
  submitted: boolean;
  /** Only for someone who is asked to settle it. result starts as their own side, or for a manager as the first. */
  dispute?: Dispute;
  /** The project withholds candidates. It says nothing of this record. */
  trials: boolean;
}
/** The settled Result is sent by the ordinary draft and confirm calls. sides are as they stood when the round began. */
export interface Dispute { round: number; maxRounds: number; asManager: boolean; sides: Side[]; differences: Difference[] }
export interface Side { reviewer: string; own: boolean; result: Result }
/**
 * versions has one entry for each side, in the order of sides. Stretches of kind "spans" never overlap, and come in text order.
 * To pick a version of "spans": drop the draft's spans that overlap start..end of the field, and add the version's.
 * To pick one of "replacement": drop the draft's overrides whose original is that of any version's, and add the version's, if any.
 * There, field, start and end give the identifier's first place.
 */
export interface Difference { kind: "spans" | "replacement"; field: number; start: number; end: number; versions: Version[] }
export interface Version { spans: Span[]; override?: Override }
/** review is null when nothing is left for this reviewer. */
export interface Next { review: Review | null; counts: Record<State, number>; verdict?: Verdict }
/** On the record that was just confirmed, if a candidate was withheld from it. */
export interface Verdict { record: number; outcome: "caught" | "partly" | "missed" }

// POST P/records/search {query?, state?, after?: id} → RecordPage
export interface RecordRow { id: number; file: string; line: number; state: State; excerpt: string; holdReason: string; reviewer: string; updatedAt: number }
/** after is 0 on the last page. A search of a large project may return a short page with more to come. */
export interface RecordPage { records: RecordRow[]; after: number }

// GET P/tables → Table[]      PUT P/tables {name, source}; 422 "bad-table" with the line in its message
// DELETE P/tables/{name}      POST P/tables/preview {source, text} → Output
export interface Table { name: string; source: string; builtin: boolean }

// D is P/dictionaries/protected or P/dictionaries/identifiers.
// POST D/search {query?, after?: id} → TermPage      POST D/terms {term, label} → Term     DELETE D/terms/{id}
// POST D/import?encoding= with the file as body → {added, present}                         GET D/export → a CSV file
export interface Term { id: number; term: string; label: Label }
export interface TermPage { terms: Term[]; total: number; after: number }

// POST P/uploads, multipart with one part "file" → {id}       DELETE P/uploads/{id}
// POST P/uploads/{id}/preview ImportSettings → UploadPreview; 422 "wrong-encoding", "unsupported-file", "bad-file"
// POST P/imports {uploads: ids, ...ImportSettings} → Import   GET P/imports → Import[]
// DELETE P/imports/{id}?discardReviews=true undoes one; without the flag, 409 "has-reviews" if any would be lost
// GET P/columns → Column[]    PUT P/columns {header, treatment} → {reopened}
// POST P/labels with doccano JSON Lines as body → {applied, added, skipped}  GET P/labels → doccano JSON Lines
export interface ImportSettings { encoding?: string; columns?: Record<string, Treatment>; subject?: string; key?: string }
export interface Column { header: string; treatment: Treatment; why: string }
/** rows holds the first few records, a cell for each column. Plain text has one column without a header. */
export interface UploadPreview { format: string; columns: Column[]; subject: string; rows: string[][] }
/** places says where the first unreadable records are. omitted counts by kind the parts that cannot be examined. */
export interface Gaps { unreadable?: number; places?: string[]; omitted?: Record<string, number> }
export interface ImportedFile { name: string; error: string; gaps?: Gaps }
export interface Import {
  id: number;
  user: string;
  createdAt: number;
  state: "reading" | "interrupted" | "done" | "failed";
  added: number;
  /** Records that the project already had. */
  present: number;
  /** Records whose key the project has with other content. They are not taken. */
  changed: number;
  fileCount: number;
  /** The first files, and those that failed or have gaps. */
  files: ImportedFile[];
}

// GET P/export/summary?unreviewed= → ExportSummary
// GET P/export?unreviewed= → the one file, or a zip of several; 409 "nothing-confirmed"
export interface ExportSummary { confirmed: number; automatic: number; unreviewed: number; files: number; unfinishedFiles: number; filesWithGaps?: ImportedFile[]; leftOut: { detecting: number; pending: number; disputed: number; escalated: number; held: number; flagged: number; suppressed: number } }

// GET P/dashboard → Dashboard, for managers. Its results come from even samples of at most 1,000 records.
export interface Dashboard {
  progress: { at: number; confirmed: number }[];
  overall: Period;
  periods: Period[];
  agreement: { records: number; total: number; labels: { label: Label; marks: number; matched: number }[] };
}
/** first and last count in the order of confirmation. added, changed and removed are sums over the records measured. */
export interface Period { first: number; last: number; records: number; medianMs: number; added: number; changed: number; removed: number }

// POST /detect {text} → {spans}       POST /anonymize {text, table?} → Output

export interface Excerpt { record: number; before: string; text: string; after: string; label: Label }
export interface Flag { id: number; excerpt: Excerpt; exports: { id: number; at: number; user: string }[] }
export interface FlagPage { flags: Flag[]; after: number }
export interface WaitingTerm extends Term { risks: ("records" | "subjects" | "dictionary" | "name")[]; records: number; excerpts: Excerpt[] }
