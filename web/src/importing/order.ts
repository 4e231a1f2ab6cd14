import type { ImportOrder, SurveyedFile, Treatment } from "../api/types";
import { idOf } from "./Files";

/** A person's own choices alone: the machine goes on checking the cells of the other columns. A key of "" is none. */
export interface Choices { columns?: Record<string, Treatment>; subject?: string; key?: string }

/** The choices that meet a column of the files. The others are kept for when their file is back. */
export function inForce({ columns, subject, key }: Choices, files: SurveyedFile[]): Choices {
  const headers = new Set(files.flatMap((file) => file.headers ?? []));
  return {
    columns: Object.fromEntries(Object.entries(columns ?? {}).filter(([header]) => headers.has(header))),
    subject: subject && headers.has(subject) ? subject : undefined,
    key: !key || headers.has(key) ? key : undefined,
  };
}

/** The encodings that a person chose, by idOf. That of a zip itself is for the names in it. */
export type Encodings = ReadonlyMap<string, string>;

export const fileChoices = (encodings: Encodings) => [...encodings].map(([id, encoding]) => {
  const [upload = 0, entry] = id.split("/").map(Number);
  return { upload, entry, encoding };
});

/** Orders each file as it was surveyed. The project remembers the order's own encoding, so that is the commonest one. */
export function orderOf(uploads: number[], files: SurveyedFile[], removed: ReadonlySet<string>, namesEncoding: (file: SurveyedFile) => string, choices: Choices): ImportOrder {
  const counts = new Map<string, number>();
  for (const file of files) if (!file.problem && !removed.has(idOf(file))) counts.set(file.encoding, (counts.get(file.encoding) ?? 0) + 1);
  const zips = new Map(files.filter((file) => file.entry).map((file) => [file.upload, namesEncoding(file)]));
  return {
    ...choices, noKey: choices.key === "", uploads, encoding: [...counts].sort((a, b) => b[1] - a[1])[0]?.[0],
    files: [
      ...[...zips].map(([upload, encoding]) => ({ upload, encoding })),
      ...files.map((file) => ({ upload: file.upload, entry: file.entry, encoding: file.encoding, leaveOut: removed.has(idOf(file)) })),
    ],
  };
}
