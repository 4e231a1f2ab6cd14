// A longer pause between two inputs is a break, and counts only this much.
const longestPauseMs = 30_000;

/** Adds up the time in which someone works on a record. */
export class ActiveClock {
  private total = 0;
  private last = performance.now();

  /** Notes an input. */
  readonly tick = (): void => {
    const now = performance.now();
    this.total += Math.min(now - this.last, longestPauseMs);
    this.last = now;
  };

  get ms(): number { return Math.round(this.total); }
}
