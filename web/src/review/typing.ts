// A replacement from its first letter until it is in the result, so that it is never dropped unasked.
import type { Result } from "../api/types";
import { isTransient } from "./connection";
import type { Editing } from "./editing";
import { override } from "./edits";
import { type Place, slice } from "./ranges";

export interface Typed {
  place: Place;
  text: string;
  /** Set while an IME is still converting it. */
  composing: boolean;
  sent?: boolean;
  /** Why the server does not take it. */
  refusal?: unknown;
}

export class Typing {
  typed: Typed | null = null;
  /** A new object each time that the typist has to be taken back to the box. */
  calling: object | null = null;

  constructor(private readonly draft: Editing) {}

  set(typed: Typed | null): void {
    this.typed = typed;
    this.calling = null;
    this.draft.onChange();
  }

  /** Makes what was typed an edit, which waits for the server like any other. */
  apply(onApplied?: () => void): void {
    const { typed, draft } = this;
    if (!typed || typed.sent) return;
    typed.sent = true;
    const original = slice(draft.texts[typed.place.field]!, typed.place);
    draft.editLater(async (result): Promise<Result> => {
      const changed = override(result, original, typed.text);
      try {
        // The server refuses a replacement that gives the original away, and must do so before it is in the draft.
        await draft.outputs(changed);
      } catch (refusal) {
        if (isTransient(refusal)) throw refusal;
        if (!this.typed || this.typed.sent) this.call({ ...typed, refusal });
        return result;
      }
      if (this.typed === typed) {
        this.typed = null;
        onApplied?.();
      }
      return changed;
    });
  }

  /** Applies what can be, and reports whether the typist has to finish it first. */
  holdsUp(): boolean {
    const { typed } = this;
    if (!typed?.composing && !typed?.refusal) {
      this.apply();
      return false;
    }
    this.call(typed);
    return true;
  }

  private call(typed: Typed): void {
    this.typed = typed;
    this.calling = {};
    this.draft.onChange();
  }
}
