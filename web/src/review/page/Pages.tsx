// A PDF's pages beside their text. The text and its keys do all that a click here does.
import "./page.css";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Label, Span } from "../../api/types";
import { messages } from "../../shared/i18n";
import { isProtected } from "../labels";
import { type Chars, overlaps, type Place, placeOf, type Range } from "../ranges";
import { type Drawing, type Piece, piecesOf, type Run } from "./pieces";

const t = messages({
  en: {
    title: "Layout", hint: "Click to go to the text", hide: "Hide", show: "Show the page", page: "Page {n}", leftOut: "Left out",
    drawing: "The layout of page {n}. Its text is beside it.", withImages: "{n} {n|image is|images are} left out.",
  },
  ja: {
    title: "紙面", hint: "クリックで本文へ移動", hide: "隠す", show: "紙面を表示", page: "{n}ページ", leftOut: "出力しません",
    drawing: "{n}ページの紙面。本文は隣にあります。", withImages: "画像{n}点は出力しません。",
  },
});

export const pageCaption = (n: number): string => t("page", { n });

const hiddenKey = "nanashi-review-page-hidden";

interface Props {
  pages: Drawing[];
  texts: readonly Chars[];
  spans: Span[][];
  /** The place that the reviewer is at. */
  current: Place | null;
  filter: Label | null;
  onClick: (place: Place, marked: boolean) => void;
}

export function Pages({ pages, texts, spans, current, filter, onClick }: Props) {
  const [hidden, setHidden] = useState(() => localStorage.getItem(hiddenKey) === "true");
  const scroller = useRef<HTMLDivElement>(null);
  const latest = useRef(onClick);
  latest.current = onClick;
  useLayoutEffect(() => scroller.current?.querySelector(".is-current")?.scrollIntoView({ block: "nearest" }), [current, hidden]);
  const toggle = () => {
    localStorage.setItem(hiddenKey, String(!hidden));
    setHidden(!hidden);
  };
  return (
    <div class={`pdf-pane${hidden ? " is-hidden" : ""}`}>
      <header>
        {!hidden && <h2>{t("title")} <small>{t("hint")}</small></h2>}
        <button type="button" name="layout" class="quiet small" aria-expanded={!hidden} onClick={toggle}>{t(hidden ? "show" : "hide")}</button>
      </header>
      {!hidden && (
        <div ref={scroller} class="pdf-pages" tabIndex={0} role="region" aria-label={t("title")}>
          {pages.map((page) => (
            <Page key={page.field} page={page} chars={texts[page.field]!} spans={spans[page.field]!} filter={filter} current={current?.field === page.field ? current : null}
              onClick={(piece) => latest.current(placeOf(page.field, piece), !!piece.span)} />
          ))}
        </div>
      )}
    </div>
  );
}

interface PageProps { page: Drawing; chars: Chars; spans: Span[]; current: Range | null; filter: Label | null; onClick: (piece: Piece) => void }

// A long document has many pages, of which an edit changes few.
function Page({ page, chars, spans, current, filter, onClick }: PageProps) {
  const caption = pageCaption(page.number);
  return useMemo(() => {
    const classOf = ({ span, ...piece }: Piece) => [
      span && `is-marked label-${span.label}`, span && isProtected(span.label) && "is-protected",
      span && filter && filter !== span.label && "is-dimmed", current && overlaps(current, piece) && "is-current",
    ].filter(Boolean).join(" ");
    return (
      <figure>
        <svg viewBox={`0 0 ${page.width} ${page.height}`} role="img" aria-label={t("drawing", { n: page.number })}>
          {page.rules.map(({ gray = 0, ...box }) => <rect {...box} fill={`hsl(0 0% ${gray * 100}%)`} />)}
          {page.images.map((image) => <LeftOut {...image} />)}
          {page.runs.map((run) => (
            <g transform={`translate(${run.x} ${run.y}) rotate(${run.vertical ? 90 : run.angle ?? 0})`} font-size={run.size}>
              {piecesOf(run, chars, spans, measure).map((piece) => <g class={`pdf-piece ${classOf(piece)}`} onClick={() => onClick(piece)}><Text run={run} piece={piece} /></g>)}
            </g>
          ))}
        </svg>
        <figcaption>{caption}{page.images.length > 0 && <span>{t("withImages", { n: page.images.length })}</span>}</figcaption>
      </figure>
    );
  }, [page, spans, current, filter, caption]);
}

/** The line runs along x. Vertical writing runs along y by itself, so it is turned back. */
function Text({ run, piece: { text, from, width } }: { run: Run; piece: Piece }) {
  return (
    <>
      <rect x={from} y={-0.65 * run.size} width={width} height={1.3 * run.size} />
      <text transform={`translate(${from} 0) rotate(${run.vertical ? -90 : 0})`} class={run.vertical ? "is-vertical" : undefined} textLength={width} lengthAdjust="spacingAndGlyphs">{text}</text>
    </>
  );
}

function LeftOut({ x, y, width, height }: Drawing["images"][number]) {
  const hasRoom = width > 70 && height > 16;
  return (
    <g class="pdf-image">
      <rect x={x} y={y} width={width} height={height} />
      {hasRoom && <text x={x + width / 2} y={y + height / 2}>{t("leftOut")}</text>}
    </g>
  );
}

let ruler: CanvasRenderingContext2D | null | undefined;

function measure(text: string): number {
  if (!ruler && (ruler = document.createElement("canvas").getContext("2d"))) ruler.font = `20px ${getComputedStyle(document.body).fontFamily}`;
  return ruler?.measureText(text).width ?? text.length;
}
