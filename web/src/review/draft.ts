// One record's edits, and getting them to the server.
import { api } from "../api/client";
import type { Label, Output, Result, Review } from "../api/types";
import { ActiveClock } from "./clock";
import { Editing, isConflict, isTransient, type SaveState } from "./editing";
import { sameDecision } from "./edits";
import type { Place } from "./ranges";

// A draft stays here, and keeps trying, after its record has left the screen.
const unsaved = new Set<Draft>();

addEventListener("beforeunload", (event) => {
  if (unsaved.size) event.preventDefault();
});

/** Sends what earlier records still hold, so that none is opened in an older state. */
export async function flushDrafts(): Promise<void> {
  await Promise.all([...unsaved].map((draft) => draft.flush()));
}

export class Draft extends Editing {
  readonly ids: { project: number; record: number };
  readonly clock = new ActiveClock();

  private version: number;
  private stored = this.result;
  /** What was sent without an answer, and so may have been stored. */
  private unanswered: Result[] = [];

  constructor(project: number, review: Review) {
    super(review);
    this.ids = { project, record: review.id };
    this.version = review.version;
  }

  /** The body of a save or a decision. */
  get body() { return { version: this.version, result: this.result, activeMs: this.clock.ms }; }

  override async outputs(result: Result, table?: string): Promise<Output[]> {
    return (await api("POST /projects/{project}/records/{record}/preview", { ...this.ids, body: { result, table } })).outputs;
  }

  protected override async occurrences(place: Place, label: Label) {
    return (await api("POST /projects/{project}/records/{record}/occurrences", { ...this.ids, body: { ...place, label } })).spans;
  }

  protected override setState(state: SaveState): void {
    if (state === "saved" || state === "conflict") unsaved.delete(this);
    else unsaved.add(this);
    super.setState(state);
  }

  protected override saveNext(): Promise<void> | null {
    return this.unanswered.length || this.result !== this.stored ? this.save() : null;
  }

  private async save(): Promise<void> {
    const body = this.body;
    try {
      this.version = (await api("PUT /projects/{project}/records/{record}/draft", { ...this.ids, body })).version;
      this.stored = body.result;
    } catch (error) {
      if (isTransient(error) && this.unanswered.at(-1) !== body.result) this.unanswered.push(body.result);
      if (!isConflict(error) || !(await this.adoptUnanswered())) throw error;
    }
    this.unanswered = [];
  }

  /** A save whose answer was lost looks like another tab's work, until the two are compared. */
  private async adoptUnanswered(): Promise<boolean> {
    if (!this.unanswered.length) return false;
    const current = await api("POST /projects/{project}/records/{record}/open", this.ids);
    const ours = this.unanswered.find((sent) => sameDecision(sent, current.result));
    if (!ours || !current.editable) return false;
    this.version = current.version;
    this.stored = ours;
    return true;
  }
}
