// Cuts a text into blocks, so that an edit redraws a line and not the record.
import { type Chars, firstWhere, type Range } from "./ranges";

// A line longer than this is cut at the next sentence end, and at twice this anywhere.
const longLine = 1500;

/** The offset at which each line ends, its line break included. */
export function lineEnds(chars: Chars): number[] {
  const ends: number[] = [];
  let start = 0;
  chars.forEach((char, at) => {
    const length = at + 1 - start;
    const breaks = char === "\n" || (char === "\r" && chars[at + 1] !== "\n");
    const endsSentence = char === "。" || (char === " " && chars[at - 1] === ".");
    if (breaks || at + 1 === chars.length || (length > longLine && endsSentence) || length > 2 * longLine) ends.push((start = at + 1));
  });
  return ends;
}

/** Leaves out the ends that would cut one of some sorted, disjoint ranges. */
export function endsOutside(ends: number[], ranges: readonly Range[]): number[] {
  return ends.filter((end) => (ranges[firstWhere(ranges, (range) => range.end > end)]?.start ?? end) >= end);
}

/** Deals sorted ranges out to the blocks in which they start. */
export function byBlock<T extends Range>(ends: number[], ranges: readonly T[]): T[][] {
  const blocks = ends.map((): T[] => []);
  for (const range of ranges) blocks[Math.min(firstWhere(ends, (end) => end > range.start), ends.length - 1)]?.push(range);
  return blocks;
}
