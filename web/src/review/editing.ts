// Edits to a result: their undo history, and the answers from the server that some of them wait for.
import type { Label, Output, Result, Review } from "../api/types";
import { isConflict, isTransient, retryMs, slowMs } from "./connection";
import { mark, markOccurrences, spanAt, withoutStrayOverrides } from "./edits";
import { withMendedMoves } from "./people";
import { type Chars, overlaps, type Place, type Range, samePlace } from "./ranges";
import { Typing } from "./typing";

export type SaveState = "saved" | "saving" | "slow" | "offline" | "conflict" | "failed";

/** resized is the place of a span that took its label from the one it replaced. */
interface Step { result: Result; picked: number[]; resized?: Place | undefined }
/** A marked string whose other occurrences have yet to join its step. */
interface Lookup { step: Step; place: Place; label: Label; former: Label | undefined }

export abstract class Editing {
  readonly texts: Chars[];
  readonly typing: Typing = new Typing(this);
  state: SaveState = "saved";
  error: unknown;
  onChange = () => {};

  private readonly steps: Step[];
  private at = 0;
  /** What was on screen before the last edit, undo or redo. */
  private former: Step | undefined;
  private readonly lookups: Lookup[] = [];
  /** Edits that wait for an answer from the server. */
  private readonly awaited: ((result: Result) => Promise<Result>)[] = [];
  private sending: Promise<boolean> | null = null;
  private retry = 0;

  constructor({ fields, result }: Pick<Review, "fields" | "result">) {
    this.texts = fields.map((field) => Array.from(field.text));
    this.steps = [{ result: { spans: fields.map((_, i) => result.spans[i] ?? []), overrides: result.overrides }, picked: [] }];
  }

  /** What would be written for a result, with a table to try or the usual one. */
  abstract outputs(result: Result, table?: string): Promise<Output[]>;
  /** Where a marked string stands, for each field. */
  protected abstract occurrences(place: Place, label: Label): Promise<Range[][]>;
  /** Starts saving, or returns null if there is nothing to save. */
  protected saveNext(): Promise<void> | null { return null; }

  /** The outputs whose people a mention in this field may join. */
  within(_field: number, outputs: Output[]): Output[] { return outputs; }

  get result(): Result { return this.step.result; }
  /** The result as it was opened, and as it was before the last change. */
  get opened(): Result { return this.steps[0]!.result; }
  get before(): Result { return (this.former ?? this.step).result; }
  /** The differences of a dispute for which a side was picked, in the order of picking. */
  get picked(): number[] { return this.step.picked; }
  get canUndo(): boolean { return this.at > 0; }
  get canRedo(): boolean { return this.at < this.steps.length - 1; }
  private get step(): Step { return this.steps[this.at]!; }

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
    // A label or another resize straight after a resize corrects it, at the other occurrences too.
    const shown = this.step;
    const { resized } = shown;
    if (resized && (resizing ? resized.field === place.field && overlaps(resized, place) : samePlace(resized, place))) this.steps.length = this.at--;
    const former = spanAt(this.result, place)?.label;
    const changed = this.push(withMendedMoves(this.result, mark(this.result, place, label)));
    if (changed && resizing) this.step.resized = place;
    if (changed || !resizing) this.lookups.push({ step: this.step, place, label, former });
    this.former = shown;
    void this.flush();
  }

  /** Returns to what was on screen before the last change, even if that was an undo. */
  takeBack(): void {
    if (this.former) this.push(this.former.result, this.former.picked);
    this.former = undefined;
    void this.flush();
  }

  undo(): void {
    const waiting = this.awaited.pop();
    if (waiting && this.typing.typed?.sent) this.typing.set(null);
    this.move(!waiting && this.canUndo ? -1 : 0);
  }

  redo(): void { this.move(this.canRedo ? 1 : 0); }

  /** Applies what was typed, and resolves to whether nothing is left to send or to ask about. */
  async settle(): Promise<boolean> {
    return !this.typing.holdsUp() && (await this.flush()) && !this.typing.typed;
  }

  /** Resolves to whether the server has everything. */
  flush(): Promise<boolean> {
    if (this.state === "conflict") return Promise.resolve(false);
    clearTimeout(this.retry);
    this.setState(this.state === "offline" || this.state === "slow" ? this.state : "saving");
    // Starting a moment later keeps sending set until send has really finished.
    return (this.sending ??= Promise.resolve().then(() => this.send()));
  }

  /** Gives up: the record was changed elsewhere. */
  conflict(): void { this.setState("conflict"); }

  private push(result: Result, picked = this.picked): boolean {
    if (result === this.result) return false;
    this.former = this.step;
    this.steps.splice(++this.at, Infinity, { result: withoutStrayOverrides(result, this.texts), picked });
    return true;
  }

  private move(by: number): void {
    if (by) this.former = this.step;
    this.at += by;
    void this.flush();
  }

  protected setState(state: SaveState): void {
    this.state = state;
    this.onChange();
  }

  private async send(): Promise<boolean> {
    const slow = setTimeout(() => this.state === "saving" && this.setState("slow"), slowMs);
    try {
      for (let work = this.nextWork(); work; work = this.nextWork()) await work;
      this.setState("saved");
      return true;
    } catch (error) {
      this.error = error;
      this.setState(isConflict(error) ? "conflict" : isTransient(error) ? "offline" : "failed");
      if (this.state === "offline") this.retry = setTimeout(() => void this.flush(), retryMs);
      return false;
    } finally {
      clearTimeout(slow);
      this.sending = null;
    }
  }

  private nextWork(): Promise<void> | null {
    return this.lookups[0] ? this.lookUp(this.lookups[0]) : this.awaited[0] ? this.makeEdit(this.awaited[0]) : this.saveNext();
  }

  private async lookUp({ step, place, label, former }: Lookup): Promise<void> {
    if (this.steps.includes(step)) {
      const spans = await this.occurrences(place, label);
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
}
