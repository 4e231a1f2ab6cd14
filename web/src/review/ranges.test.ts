import { expect, test } from "vitest";
import { find, moveEdge, neighbour, overlapping, slice, trim } from "./ranges";

const chars = (text: string) => Array.from(text);
const at = (start: number, end: number) => ({ start, end });

test("offsets count a surrogate pair once", () => {
  const text = chars("😀𠮷田さんと𠮷田");
  expect(slice(text, at(1, 3))).toBe("𠮷田");
  expect(find(text, "𠮷田")).toEqual([at(1, 3), at(6, 8)]);
  expect(moveEdge(text, at(2, 3), "start", -1)).toEqual(at(1, 3));
});

test("ranges that only touch do not overlap", () => {
  const sorted = [at(0, 2), at(2, 4), at(6, 8)];
  expect(overlapping(sorted, at(2, 7))).toEqual([at(2, 4), at(6, 8)]);
  expect(overlapping(sorted, at(4, 6))).toEqual([]);
});

test("trimming drops blanks, and parts no character from its accent", () => {
  expect(trim(chars("\n\u3000佐藤\u200b "), at(0, 6))).toEqual(at(2, 4));
  expect(trim(chars("a \n b"), at(1, 4))).toBeNull();
  expect(trim(chars("ｺﾞﾄｳﾞ"), at(1, 4))).toEqual(at(0, 5));
  expect(trim(chars("葛\u{e0100}西"), at(0, 1))).toEqual(at(0, 2));
});

test("an edge moves by a visible character, until there is no room", () => {
  const text = chars("佐藤 ｶﾞ");
  expect(moveEdge(text, at(0, 2), "end", 1)).toEqual(at(0, 5));
  expect(moveEdge(text, at(0, 5), "end", -1)).toEqual(at(0, 2));
  expect(moveEdge(text, at(0, 5), "end", 1)).toBeNull();
  expect(moveEdge(text, at(0, 1), "end", -1)).toBeNull();
});

test("finding ignores case and width, and answers in the original's offsets", () => {
  expect(find(chars("㈱ＳＡＴＯ sato"), " Sato ")).toEqual([at(1, 5), at(6, 10)]);
  expect(find(chars("ｺﾞﾄｳとゴトウ"), "ゴトウ")).toEqual([at(0, 4), at(5, 8)]);
  expect(find(chars("a b"), " ")).toEqual([]);
});

test("the neighbour of a place crosses fields, and goes round at the ends", () => {
  const [first, second] = [{ field: 0, ...at(5, 6) }, { field: 1, ...at(0, 1) }];
  expect([null, first, second].map((from) => neighbour([first, second], from, 1))).toEqual([first, second, first]);
  expect([null, first, second].map((from) => neighbour([first, second], from, -1))).toEqual([second, second, first]);
});
