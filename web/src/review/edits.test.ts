import { expect, test } from "vitest";
import type { Label, Result, Span } from "../api/types";
import { mark, markOccurrences, override, remove, sameDecision, withoutStrayOverrides } from "./edits";

const found = (start: number, end: number, label: Label): Span => ({ start, end, label, score: 0.5, reason: "model" });
const resultOf = (...spans: Span[]): Result => ({ spans: [spans], overrides: [] });
const at = (start: number, end: number) => ({ field: 0, start, end });
const marks = (result: Result) => result.spans.flat().map((span) => `${span.start}-${span.end} ${span.label}`);

test("a mark replaces what it overlaps, in order, and leaves its argument alone", () => {
  const before = resultOf(found(0, 2, "NAME"), found(3, 5, "ID"), found(5, 6, "AGE"));
  expect(marks(mark(before, at(1, 5), "FACILITY"))).toEqual(["1-5 FACILITY", "5-6 AGE"]);
  expect(marks(remove(before, at(3, 5)))).toEqual(["0-2 NAME", "5-6 AGE"]);
  expect(marks(before)).toEqual(["0-2 NAME", "3-5 ID", "5-6 AGE"]);
});

test("an edit that changes nothing returns the same result", () => {
  const before = resultOf(found(0, 2, "NAME"));
  expect(mark(before, at(0, 2), "NAME")).toBe(before);
  expect(remove(before, at(0, 1))).toBe(before);
});

test("occurrences replace the machine's shorter spans, but not a person's or a longer one", () => {
  const before = mark(resultOf(found(0, 2, "NAME"), found(10, 16, "ADDRESS")), at(5, 7), "NAME");
  const after = markOccurrences(before, [[at(0, 4), at(5, 9), at(10, 14), at(20, 24), at(22, 26)]], "FACILITY");
  expect(marks(after)).toEqual(["0-4 FACILITY", "5-7 NAME", "10-16 ADDRESS", "20-24 FACILITY"]);
});

test("occurrences follow a new label, unless it would unmask them", () => {
  const before = resultOf(found(0, 3, "NAME"), found(5, 8, "ID"));
  expect(marks(markOccurrences(before, [[at(0, 3), at(5, 8)]], "FACILITY", "NAME"))).toEqual(["0-3 FACILITY", "5-8 ID"]);
  expect(markOccurrences(before, [[at(0, 3)]], "DRUG", "NAME")).toBe(before);
});

test("equal strings share a replacement, which lasts while one is marked as an identifier", () => {
  const texts = [Array.from("😀𠮷田 Ａ")];
  const named = override(override(resultOf(found(1, 5, "NAME")), "𠮷田 Ａ", "甲"), "𠮷田a", "乙");
  expect(withoutStrayOverrides(named, texts).overrides).toEqual([{ original: "𠮷田a", replacement: "乙" }]);
  expect(withoutStrayOverrides(mark(named, at(1, 5), "DRUG"), texts).overrides).toEqual([]);
  expect(override(named, "𠮷田A", null).overrides).toEqual([]);
});

test("a decision is its spans and replacements, whoever made them", () => {
  const machine = resultOf(found(0, 2, "NAME"));
  expect(sameDecision(machine, mark(resultOf(), at(0, 2), "NAME"))).toBe(true);
  expect(sameDecision(machine, mark(machine, at(0, 2), "ID"))).toBe(false);
  expect(sameDecision(machine, override(machine, "佐藤", "甲"))).toBe(false);
});
