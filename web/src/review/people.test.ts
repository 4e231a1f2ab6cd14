import { expect, test } from "vitest";
import type { Output, Result, Span } from "../api/types";
import { mark, remove, sameDecision } from "./edits";
import { type Destination, move, withMendedMoves } from "./people";

const at = (start: number, end = start + 2) => ({ field: 0, start, end });
const names: Result = { spans: [[0, 10, 20, 30].map((start): Span => ({ start, end: start + 2, label: "NAME", score: 1, reason: "model" }))], overrides: [] };
const moves = (result: Result) => result.spans.flat().flatMap((span) => (span.with ? [`${span.start}>${span.with.start}`] : [])).join(" ");

/** The machine takes the mentions at 0 and 20 for one person. */
function outputsOf({ spans: [spans = []] }: Result): Promise<Output[]> {
  const machine: Record<number, number> = { 0: 1, 10: 2, 20: 1, 30: 3 };
  const who = (span: Span): number => (!span.with ? machine[span.start]! : span.with.start === span.start ? 100 + span.start : who(spans.find((each) => each.start === span.with?.start)!));
  const numbers = [...new Set(spans.map(who))].sort((a, b) => a - b);
  return Promise.resolve([{ text: "", replacements: spans.map((span) => ({ span, start: 0, end: 0, person: numbers.indexOf(who(span)) + 1 })) }]);
}

async function after(...steps: [number, Destination][]): Promise<Result> {
  let result = names;
  for (const [start, to] of steps) result = await move(result, at(start), to, outputsOf);
  return result;
}

test("the key goes through everybody and somebody else, and back to no move", async () => {
  const seen = [];
  for (let presses = 1; presses <= 4; presses++) seen.push(moves(await after(...Array<[number, Destination]>(presses).fill([20, "next"]))));
  expect(seen).toEqual(["20>10", "20>30", "20>20", ""]);
});

test("a mention that stands alone is somebody else already", async () => {
  expect(await after([30, "own"])).toBe(names);
  expect(moves(await after([30, "next"], [30, "next"], [30, "next"]))).toBe("");
});

test("the same move is the same decision, whichever mention was pointed at", async () => {
  expect(sameDecision(await after([30, at(20)]), await after([30, "next"]))).toBe(true);
  expect(sameDecision(await after([30, at(20)]), names)).toBe(false);
  expect(moves(await after([0, at(30)], [10, at(0)]))).toBe("0>30 10>30");
});

test("a mention leaves those behind that were moved to it", async () => {
  expect(moves(await after([30, at(0)], [0, at(10)]))).toBe("0>10 30>20");
  expect(moves(await after([30, at(10)], [10, at(0)]))).toBe("10>0 30>30");
});

test("a move outlasts a resize of either end, but not a removal or another label", async () => {
  const before = await after([30, at(10)]);
  const mended = (result: Result) => moves(withMendedMoves(before, result));
  expect(mended(mark(before, at(29, 32), "NAME"))).toBe("29>10");
  expect(mended(mark(before, at(11, 13), "NAME"))).toBe("30>11");
  expect([remove(before, at(10)), mark(before, at(10), "FACILITY"), mark(before, at(30), "FACILITY")].map(mended)).toEqual(["", "", ""]);
});
