// Cuts a page's runs at the edges of marks, so that each mark lies exactly behind its text.
import type { Review, Span } from "../../api/types";
import { type Chars, overlapping, type Range, slice } from "../ranges";

export type Drawing = NonNullable<Review["pages"]>[number];
export type Run = Drawing["runs"][number];

/** from and width are measured along the run's line. */
export interface Piece extends Range { text: string; from: number; width: number; span: Span | undefined }

/** The source's font is not kept, so the run's width is shared out by what measure says of each piece. */
export function piecesOf(run: Run, chars: Chars, spans: Span[], measure: (text: string) => number): Piece[] {
  const edges = overlapping(spans, run).flatMap(({ start, end }) => [start, end]).filter((at) => at > run.start && at < run.end);
  const cuts = [...new Set([run.start, ...edges, run.end])];
  const ranges = cuts.slice(1).map((end, i) => ({ start: cuts[i]!, end }));
  const widths = ranges.map((range) => (ranges.length > 1 && measure(slice(chars, range))) || 1);
  const scale = run.width / widths.reduce((sum, width) => sum + width, 0);
  let from = 0;
  return ranges.map((range, i) => {
    const piece = { ...range, text: slice(chars, range), from, width: widths[i]! * scale, span: overlapping(spans, range)[0] };
    from += piece.width;
    return piece;
  });
}
