// One record's edits, and getting them to the server.
import { api } from "../api/client";
import type { Label, Output, Result, Review } from "../api/types";
import { ActiveClock } from "./clock";
import { inTime, isConflict, isTransient } from "./connection";
import { Editing, type SaveState } from "./editing";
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
  /** What the hold dialog shows, which outlasts the dialog. */
  holdReason: string;

  private version: number;
  private sendHold: (() => Promise<void>) | null = null;
  private stored = this.result;
  /** What was sent without an answer, and so may have been stored. */
  private unanswered: Result[] = [];

  constructor(project: number, review: Review) {
    super(review);
    this.ids = { project, record: review.id };
    this.version = review.version;
    this.holdReason = review.holdReason;
  }

  /** The body of a save or a decision. */
  get body() { return { version: this.version, result: this.result, activeMs: this.clock.ms }; }

  /** Whether a hold has yet to reach the server. */
  get holding(): boolean { return this.sendHold !== null; }

  /** Holds the record after the edits so far. Like them, that is tried until it is stored. */
  hold(send: () => Promise<void>): void {
    this.sendHold = send;
    void this.flush();
  }

  cancelHold(): void {
    this.sendHold = null;
    void this.flush();
  }

  override async outputs(result: Result, table?: string): Promise<Output[]> {
    return (await api("POST /projects/{project}/records/{record}/preview", { ...this.ids, body: { result, table } }, inTime())).outputs;
  }

  protected override async occurrences(place: Place, label: Label) {
    return (await api("POST /projects/{project}/records/{record}/occurrences", { ...this.ids, body: { ...place, label } }, inTime())).spans;
  }

  protected override setState(state: SaveState): void {
    if (state === "conflict") this.sendHold = null;
    if (state === "saved" || state === "conflict") unsaved.delete(this);
    else unsaved.add(this);
    super.setState(state);
  }

  protected override saveNext(): Promise<void> | null {
    return this.unanswered.length || this.result !== this.stored ? this.save() : this.sendHold && this.saveHold(this.sendHold);
  }

  private async saveHold(send: () => Promise<void>): Promise<void> {
    if (!this.typing.typed?.refusal) await send();
    this.sendHold = null;
  }

  private async save(): Promise<void> {
    const body = this.body;
    try {
      this.version = (await api("PUT /projects/{project}/records/{record}/draft", { ...this.ids, body }, inTime())).version;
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
    const current = await api("POST /projects/{project}/records/{record}/open", this.ids, inTime());
    const ours = this.unanswered.find((sent) => sameDecision(sent, current.result));
    if (!ours || !current.editable) return false;
    this.version = current.version;
    this.stored = ours;
    return true;
  }
}
