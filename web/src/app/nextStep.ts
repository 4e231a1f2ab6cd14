import type { Outlook, Project } from "../api/types";
import { hasRole, inReview, recordCount } from "../shared/names";

export const phases = ["import", "review", "release"] as const;

export type StepName = "import" | "awaitImport" | "reading" | "review" | "awaitOthers" | "awaitRelease" | "releaseRunning" | "collect" | "release" | "released"
  | "escalated" | "held" | "attention" | "openHits" | "countRare" | "rareUndecided" | "finalise";

/** Something to do or to wait for, with the page where it is done. */
export interface Step { name: StepName; n?: number; page?: string }

export interface NextStep {
  phase: (typeof phases)[number];
  step: Step;
  /** What else keeps records from a release, and the viewer can mend. */
  blocks: Step[];
}

/** A release's own blocks count only once there is something to release. */
function blocksOf({ counts, attention }: Project, release: Outlook["release"]): { ofRecords: Step[]; ofRelease: Step[] } {
  const present = (steps: Step[]) => steps.filter(({ n }) => n);
  if (!release) return { ofRecords: [], ofRelease: [] };
  const rare = release.needsRare ? release.rareUndecided : 0;
  return {
    ofRecords: present([
      { name: "escalated", n: counts.escalated, page: "records/escalated" },
      { name: "attention", n: attention, page: "learning" },
      { name: "held", n: counts.held, page: "records/held" },
    ]),
    ofRelease: counts.confirmed + counts.automatic === 0 ? [] : present([
      { name: "finalise", n: release.unfinalised, page: "export/releases" },
      { name: rare < 0 ? "countRare" : "rareUndecided", n: rare, page: "rarity" },
      { name: "openHits", n: release.openHits, page: "export/sweep" },
    ]),
  };
}

export function nextStep(project: Project, { reading, forMe, release }: Outlook): NextStep {
  const { counts } = project;
  const manages = hasRole(project, "manager");
  const { ofRecords, ofRelease } = blocksOf(project, release);
  const next = (phase: NextStep["phase"], step: Step): NextStep => ({ phase, step, blocks: [...ofRelease, ...ofRecords].filter((block) => block !== step) });
  const ready = counts.confirmed + counts.automatic;

  if (release?.task === "done") return next("release", { name: "collect", page: "export/make-release" });
  if (release?.task === "waiting" || release?.task === "running") return next("release", { name: "releaseRunning", page: "export/make-release" });
  if (forMe) return next("review", { name: "review", n: inReview(counts), page: "review" });
  if (reading || counts.detecting) return next("import", { name: "reading", page: manages ? "import" : undefined });
  if (!recordCount(project)) return next("import", manages ? { name: "import", page: "import" } : { name: "awaitImport" });
  if (inReview(counts)) return next("review", { name: "awaitOthers", n: inReview(counts), page: manages ? "dashboard" : undefined });
  if (!release) return next("release", { name: "awaitRelease" });
  if (!ready && ofRecords[0]) return next("review", ofRecords[0]);
  if (ofRelease[0]) return next("release", ofRelease[0]);
  return next("release", release.last && release.covered >= ready ? { name: "released", n: release.last, page: "export/releases" } : { name: "release", n: ready, page: "export" });
}
