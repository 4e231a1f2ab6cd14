// Draws a text with labelled marks. It knows nothing of editing.
//
// A block's text nodes are exactly its text. Captions and buttons are drawn by
// CSS, so they are never selected and never counted in an offset.
import type { ComponentChild } from "preact";
import { useMemo } from "preact/hooks";
import { byBlock } from "./blocks";
import { type Chars, overlapping, type Range, slice } from "./ranges";

/** A highlighted range with a caption. It may be empty, as a deletion is. */
export interface Mark extends Range {
  /** Written as data-id, for whoever handles clicks. */
  id?: string;
  class: string;
  caption: string;
  title?: string;
  /** The name of the mark's × button, if it has one. */
  remove?: string;
}

/** Sorted, disjoint ranges that share a class. They may cross marks and other layers. */
export interface Layer { class: string; ranges: readonly Range[] }

interface Props {
  chars: Chars;
  /** Where the blocks end, never inside a mark. Views in one grid line up block by block. */
  ends: number[];
  /** Sorted and disjoint. */
  marks: Mark[];
  layers: Layer[];
  /** Written as data-field and data-side, by which a selection is traced back. */
  field: number;
  side: string;
}

export function TextView({ chars, ends, marks, layers, field, side }: Props) {
  const marksByBlock = byBlock(ends, marks);
  return (
    <div class="text-view" data-field={field} data-side={side}>
      {ends.map((end, row) => {
        const start = ends[row - 1] ?? 0;
        const local = <T extends Range>(range: T): T => ({ ...range, start: range.start - start, end: range.end - start });
        const localLayers = layers.map((layer) => ({ ...layer, ranges: overlapping(layer.ranges, { start, end }).map(local) }));
        return (
          <div class="text-block" style={{ gridRow: String(row + 1) }}>
            <Block text={slice(chars, { start, end })} marks={marksByBlock[row]!.map(local)} layers={localLayers} />
          </div>
        );
      })}
    </div>
  );
}

// Offsets are the block's own, so that a block which only moved is not redrawn.
function Block({ text, marks, layers }: { text: string; marks: Mark[]; layers: Layer[] }) {
  return useMemo(() => {
    const chars = Array.from(text);
    const children: ComponentChild[] = [];
    let at = 0;
    for (const mark of marks) {
      children.push(
        ...layered(chars, { start: at, end: mark.start }, layers),
        <mark class={mark.class} data-id={mark.id} title={mark.title}>
          {layered(chars, mark, layers)}
          <span class="mark-caption" data-caption={mark.caption}>
            {mark.remove && <button type="button" class="mark-remove" tabIndex={-1} aria-label={mark.remove} />}
          </span>
        </mark>,
      );
      at = mark.end;
    }
    return <>{children}{layered(chars, { start: at, end: chars.length }, layers)}</>;
  }, [text, JSON.stringify([marks, layers])]);
}

function layered(chars: Chars, range: Range, layers: Layer[]): ComponentChild[] {
  const edges = layers.flatMap((layer) => overlapping(layer.ranges, range)).flatMap((r) => [r.start, r.end]);
  const cuts = [...new Set([range.start, range.end, ...edges.filter((at) => at > range.start && at < range.end)])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, i) => {
    const piece = { start: cuts[i]!, end };
    const classes = layers.filter((layer) => overlapping(layer.ranges, piece).length).map((layer) => layer.class);
    return classes.length ? <span class={classes.join(" ")}>{slice(chars, piece)}</span> : slice(chars, piece);
  });
}
