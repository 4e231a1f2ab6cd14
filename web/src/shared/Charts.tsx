// Small SVG charts. Each can also be read as a table of its figures.
import type { ComponentChildren } from "preact";
import { formatNumber, messages } from "./i18n";

const t = messages({ en: { figures: "Show the figures" }, ja: { figures: "数値を表示" } });

const [width, height] = [480, 150];
const plot = { left: 52, right: width - 12, top: 22, bottom: height - 36 };

/** The step of an axis from zero that reaches a value in at most four round steps. */
function axisStep(most: number, smallest: number): number {
  const least = Math.max(most / 4, smallest);
  const magnitude = 10 ** Math.floor(Math.log10(least));
  return magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= least) ?? 10);
}

interface Titles { label: string; xTitle: string; yTitle: string }
interface Tick { x: number; text: string; anchor: "start" | "middle" | "end" }
interface FrameProps extends Titles { most: number; smallestStep: number; ticks: Tick[]; children: (y: (value: number) => number) => ComponentChildren }

function Frame({ label, xTitle, yTitle, most, smallestStep, ticks, children }: FrameProps) {
  const step = axisStep(most, smallestStep);
  const steps = Math.max(Math.ceil(most / step), 1);
  const y = (value: number) => plot.bottom - (value / (steps * step)) * (plot.bottom - plot.top);
  return (
    <svg class="chart" viewBox={`0 0 ${width} ${height}`} role="img" aria-label={label}>
      <text x={0} y={10}>{yTitle}</text>
      {Array.from({ length: steps + 1 }, (_, i) => (
        <g key={i}>
          <line class={i ? "chart-grid" : "chart-axis"} x1={plot.left} x2={plot.right} y1={y(i * step)} y2={y(i * step)} />
          <text x={plot.left - 8} y={y(i * step) + 4} text-anchor="end">{formatNumber(i * step)}</text>
        </g>
      ))}
      {children(y)}
      {ticks.map(({ x, text, anchor }) => <text key={x} x={x} y={plot.bottom + 16} text-anchor={anchor}>{text}</text>)}
      <text x={(plot.left + plot.right) / 2} y={height - 3} text-anchor="middle">{xTitle}</text>
    </svg>
  );
}

/** A count that rises over time. There is at least one point. */
export function RisingChart({ points, formatX, ...titles }: Titles & { points: [number, number][]; formatX: (x: number) => string }) {
  const [from] = points[0]!;
  const [to, most] = points.at(-1)!;
  const x = (value: number) => plot.left + (to > from ? (value - from) / (to - from) : 1) * (plot.right - plot.left);
  const ticks: Tick[] = [{ x: plot.right, text: formatX(to), anchor: "end" }];
  if (to > from) ticks.push({ x: plot.left, text: formatX(from), anchor: "start" }, { x: x((from + to) / 2), text: formatX((from + to) / 2), anchor: "middle" });
  return (
    <Frame {...titles} most={most} smallestStep={1} ticks={ticks}>
      {(y) => {
        const line = `M${x(from)} ${y(0)}${points.map(([at, value]) => `H${x(at)}V${y(value)}`).join("")}`;
        return <><path class="chart-area" d={`${line}V${y(0)}Z`} /><path class="chart-line" d={line} /><circle class="chart-end" cx={x(to)} cy={y(most)} r={3.5} /></>;
      }}
    </Frame>
  );
}

/** parts are stacked from the axis up, and coloured by their class. */
export interface Bar { tick: string; title: string; parts: { class: string; value: number }[] }

export function BarChart({ bars, smallestStep = 0.1, ...titles }: Titles & { bars: Bar[]; smallestStep?: number }) {
  const sum = (parts: Bar["parts"]) => parts.reduce((total, part) => total + part.value, 0);
  const slot = (plot.right - plot.left) / bars.length;
  const thickness = Math.min(slot * 0.7, 36);
  const middle = (i: number) => plot.left + (i + 0.5) * slot;
  const every = Math.ceil(bars.length / 7);
  const ticks = bars.map(({ tick }, i): Tick => ({ x: middle(i), text: tick, anchor: "middle" })).filter((_, i) => (bars.length - 1 - i) % every === 0);
  return (
    <Frame {...titles} most={Math.max(...bars.map((bar) => sum(bar.parts)))} smallestStep={smallestStep} ticks={ticks}>
      {(y) => bars.map(({ title, parts }, i) => (
        <g key={i} class="chart-bar">
          <title>{title}</title>
          {parts.map((part, j) => <rect key={j} class={part.class} x={middle(i) - thickness / 2} width={thickness} y={y(sum(parts.slice(0, j + 1)))} height={y(0) - y(part.value)} />)}
        </g>
      ))}
    </Frame>
  );
}

export function Figures({ headings, rows }: { headings: string[]; rows: string[][] }) {
  return (
    <details class="chart-figures">
      <summary>{t("figures")}</summary>
      <div tabIndex={0}>
        <table>
          <thead><tr>{headings.map((heading) => <th scope="col">{heading}</th>)}</tr></thead>
          <tbody>{rows.map((row) => <tr>{row.map((cell) => <td>{cell}</td>)}</tr>)}</tbody>
        </table>
      </div>
    </details>
  );
}
