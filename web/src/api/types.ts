// Short names for what the API sends. They go by route, so that a Go type can be renamed freely.
// Offsets count Unicode code points, and times are Unix milliseconds. Whatever may
// hold record text (searches, file names, terms) travels in a body, never in a URL.
import type { Answer, Body } from "./routes";

export type User = Answer<"GET /me">;
export type Token = Answer<"POST /me/tokens">;

export type Project = Answer<"GET /projects/{project}">;
export type Role = Project["role"];
export type State = keyof Project["counts"];
export type Member = Answer<"GET /projects/{project}/members">[number];
export type Table = Answer<"GET /projects/{project}/tables">[number];
export type Erasure = Answer<"POST /projects/{project}/erase-subjects">;
export type AuditReport = Answer<"POST /audit/verify">;

export type Import = Answer<"POST /projects/{project}/imports">;
export type ImportOrder = Body<"POST /projects/{project}/imports">;
export type SurveyedFile = Answer<"POST /projects/{project}/imports/survey">["files"][number];
export type UploadPreview = Answer<"POST /projects/{project}/uploads/{upload}/preview">;
export type Column = UploadPreview["columns"][number];
export type Treatment = Column["treatment"];

export type Next = Answer<"POST /projects/{project}/next">;
export type Withheld = NonNullable<Next["verdict"]>;
export type Review = Answer<"POST /projects/{project}/records/{record}/open">;
export type Field = Review["fields"][number];
export type Output = Review["outputs"][number];
export type Result = Review["result"];
export type Span = Result["spans"][number][number];
export type Label = Span["label"];
export type Dispute = NonNullable<Review["dispute"]>;
export type Side = Dispute["sides"][number];
export type Difference = Dispute["differences"][number];
export type Version = Difference["versions"][number];
export type Settings = Answer<"GET /projects/{project}/settings">;
export type Dashboard = Answer<"GET /projects/{project}/dashboard">;

export type TermPage = Answer<"POST /projects/{project}/dictionaries/{dictionary}/search">;
export type Term = TermPage["terms"][number];
export type TermsImported = Answer<"GET /projects/{project}/dictionaries/{dictionary}/imports">[number];
export type WaitingTerm = Answer<"GET /projects/{project}/lessons/waiting">[number];
export type Flag = Answer<"GET /projects/{project}/flags">["flags"][number];
export type Excerpt = Flag["excerpt"];
export type Models = Answer<"GET /projects/{project}/model">;
export type ModelVersion = Answer<"GET /projects/{project}/models">[number];

export type Readiness = Answer<"GET /projects/{project}/export/readiness">;
export type Release = Answer<"GET /projects/{project}/releases">[number];
export type ReportLanguage = Body<"POST /projects/{project}/releases">["language"];
export type EstimateResult = Answer<"GET /projects/{project}/estimate">;
export type Outlook = Answer<"GET /projects/{project}/outlook">;
export type Task = Answer<"GET /projects/{project}/release-task">;
export type SweepState = Answer<"GET /projects/{project}/sweep/task">;
export type MatchGroup = Answer<"GET /projects/{project}/sweep/stored">["groups"][number];
export type RaritySettings = Body<"PUT /projects/{project}/rarity/settings">;
export type RarityAnalysis = Answer<"POST /projects/{project}/rarity/count">;
export type RareTerm = Answer<"POST /projects/{project}/rarity/search">["terms"][number];
export type GroupReport = Answer<"POST /projects/{project}/groups/trial">;
export type GroupPlan = GroupReport["plan"];
export type GroupChoice = GroupPlan["columns"][number];
