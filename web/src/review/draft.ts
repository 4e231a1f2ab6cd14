// One record's edits: their undo history, and getting them to the server.
import { api, ApiError } from "../api/client";
import type { Label, Result, Review } from "../api/types";
import { ActiveClock } from "./clock";
import { mark, markOccurrences, sameDecision, spanAt, withoutStrayOverrides } from "./edits";
import { withMendedMoves } from "./people";
import { type Chars, type Place, samePlace } from "./ranges";

export interface RecordIds { project: number; record: number }
export type SaveState = "saved" | "saving" | "offline" | "conflict" | "failed";

/** resized is the place of a span that took its label from the one it replaced. */
interface Step { result: Result; picked: number[]; resized?: Place | undefined }
/** A marked string whose other occurrences have yet to join its step. */
interface Lookup { step: Step; place: Place; label: Label; former: Label | undefined }

export const retryMs = 1500;

/** Whether the same request may succeed later. */
export const isTransient = (error: unknown) => error instanceof ApiError && ([0, 401, 429].includes(error.status) || error.status >= 500);
export const isConflict = (error: unknown) => error instanceof ApiError && error.status === 409;

// A draft stays here, and keeps trying, after its record has left the screen.
const unsaved = new Set<Draft>();

addEventListener("beforeunload", (event) => {
  if (unsaved.size) event.preventDefault();
});

/** Sends what earlier records still hold, so that none is opened in an older state. */
export async function flushDrafts(): Promise<void> {
  await Promise.all([...unsaved].map((draft) => draft.flush()));
}

export class Draft {
  readonly ids: RecordIds;
  readonly texts: Chars[];
  readonly clock = new ActiveClock();
  state: SaveState = "saved";
  error: unknown;
  onChange = () => {};

  private readonly steps: Step[];
  private at = 0;
  private readonly lookups: Lookup[] = [];
  /** Edits that wait for an answer from the server. */
  private readonly awaited: ((result: Result) => Promise<Result>)[] = [];
  private version: number;
  private stored: Result;
  /** What was sent without an answer, and so may have been stored. */
  private unanswered: Result[] = [];
  private sending: Promise<boolean> | null = null;
  private retry = 0;

  constructor(project: number, review: Review) {
    this.ids = { project, record: review.id };
    this.texts = review.fields.map((field) => Array.from(field.text));
    this.version = review.version;
    this.stored = { spans: review.fields.map((_, i) => review.result.spans[i] ?? []), overrides: review.result.overrides };
    this.steps = [{ result: this.stored, picked: [] }];
  }

  get result(): Result { return this.step.result; }
  /** The differences of a dispute for which a side was picked, in the order of picking. */
  get picked(): number[] { return this.step.picked; }
  get canUndo(): boolean { return this.at > 0; }
  get canRedo(): boolean { return this.at < this.steps.length - 1; }
  private get step(): Step { return this.steps[this.at]!; }

  /** The body of a save or a decision. */
  get body() { return { version: this.version, result: this.result, activeMs: this.clock.ms }; }

  edit(result: Result): void {
    this.push(withMendedMoves(this.result, result));
    void this.flush();
  }

  /** An edit that has to ask the server first. It is made before anything is saved or decided. */
  editLater(change: (result: Result) => Promise<Result>): void {
    this.awaited.push(change);
    void this.flush();
  }

  /** An edit that settles a difference. It is a step of its own even if the marks stay. */
  pick(difference: number, result: Result): void {
    this.push({ ...result }, [...this.picked, difference]);
    void this.flush();
  }

  /** Labels a place and, in the same step, its string's other occurrences. */
  mark(place: Place, label: Label, resizing = false): void {
    // A label given straight after a resize corrects the guess, at the other occurrences too.
    if (this.step.resized && samePlace(this.step.resized, place)) this.steps.length = this.at--;
    const former = spanAt(this.result, place)?.label;
    if (this.push(withMendedMoves(this.result, mark(this.result, place, label))) && resizing) this.step.resized = place;
    this.lookups.push({ step: this.step, place, label, former });
    void this.flush();
  }

  undo(): void { this.move(!this.awaited.pop() && this.canUndo ? -1 : 0); }
  redo(): void { this.move(this.canRedo ? 1 : 0); }

  /** Resolves to whether the server has everything. */
  flush(): Promise<boolean> {
    if (this.state === "conflict") return Promise.resolve(false);
    clearTimeout(this.retry);
    this.setState(this.state === "offline" ? "offline" : "saving");
    // Starting a moment later keeps sending set until send has really finished.
    return (this.sending ??= Promise.resolve().then(() => this.send()));
  }

  /** Gives up: the record was changed elsewhere. */
  conflict(): void { this.setState("conflict"); }

  private push(result: Result, picked = this.picked): boolean {
    if (result === this.result) return false;
    this.steps.splice(++this.at, Infinity, { result: withoutStrayOverrides(result, this.texts), picked });
    return true;
  }

  private move(by: number): void {
    this.at += by;
    void this.flush();
  }

  private setState(state: SaveState): void {
    this.state = state;
    if (state === "saved" || state === "conflict") unsaved.delete(this);
    else unsaved.add(this);
    this.onChange();
  }

  private async send(): Promise<boolean> {
    try {
      while (this.lookups.length || this.awaited.length || this.unanswered.length || this.result !== this.stored) {
        await (this.lookups[0] ? this.lookUp(this.lookups[0]) : this.awaited[0] ? this.makeEdit(this.awaited[0]) : this.save());
      }
      this.setState("saved");
      return true;
    } catch (error) {
      this.error = error;
      this.setState(isConflict(error) ? "conflict" : isTransient(error) ? "offline" : "failed");
      if (this.state === "offline") this.retry = setTimeout(() => void this.flush(), retryMs);
      return false;
    } finally {
      this.sending = null;
    }
  }

  private async lookUp({ step, place, label, former }: Lookup): Promise<void> {
    if (this.steps.includes(step)) {
      const { spans } = await api("POST /projects/{project}/records/{record}/occurrences", { ...this.ids, body: { ...place, label } });
      // Edits made while waiting were built on the step, so they gain the occurrences too.
      const from = this.steps.indexOf(step);
      for (const later of from < 0 ? [] : this.steps.slice(from)) {
        if (spanAt(later.result, place)?.label === label) later.result = withMendedMoves(later.result, markOccurrences(later.result, spans, label, former));
      }
    }
    this.lookups.shift();
    this.onChange();
  }

  private async makeEdit(change: (result: Result) => Promise<Result>): Promise<void> {
    const before = this.result;
    const after = await change(before);
    // While it waited it may have been undone, or overtaken by another edit and so have to ask again.
    if (this.awaited[0] !== change || this.result !== before) return;
    this.awaited.shift();
    this.push(after);
    this.onChange();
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
