import type { Label } from "../api/types";

/** Each label with its shortcut, in the order of the label bar. */
export const identifierKeys: [Label, string][] = [
  ["FACILITY", "1"], ["NAME", "2"], ["ADDRESS", "3"], ["ID", "4"], ["EMAIL", "5"],
  ["PHONE", "6"], ["DATE", "7"], ["AGE", "8"], ["URL", "9"], ["RARE", "0"],
];
export const protectedKeys: [Label, string][] = [["DRUG", "Q"], ["DISEASE", "W"], ["TEST", "E"], ["REGIMEN", "R"], ["OUTCOME", "T"]];
export const labelKeys = [...identifierKeys, ...protectedKeys];

export const isProtected = (label: Label) => protectedKeys.some(([known]) => known === label);
