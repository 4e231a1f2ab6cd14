import { afterEach, expect, test, vi } from "vitest";
import type { Result, Review } from "../api/types";
import { retryMs, slowMs } from "./connection";
import { Draft } from "./draft";
import { mark, remove } from "./edits";
import { slice } from "./ranges";

vi.hoisted(() => vi.stubGlobal("addEventListener", () => {}));
vi.useFakeTimers();
afterEach(() => void vi.clearAllTimers());

const at = (start: number, end: number) => ({ field: 0, start, end });

/** A draft, and a server that keeps versions as the real one does. lose drops the next request, or its answer. */
function open() {
  const server = { version: 1, result: { spans: [[]], overrides: [] } as Result, editable: true, lose: "" };
  vi.stubGlobal("fetch", (url: string, { body = "{}" }: { body?: string }) => {
    const [sent, lost] = [JSON.parse(body) as Draft["body"], server.lose];
    server.lose = "";
    if (lost === "request") throw new TypeError("offline");
    if (url.endsWith("/occurrences")) return Response.json({ spans: [[at(1, 3), at(6, 8)]] });
    if (url.endsWith("/draft")) {
      if (sent.version !== server.version) return Response.json({ code: "stale-draft" }, { status: 409 });
      [server.version, server.result] = [server.version + 1, sent.result];
    }
    if (lost === "answer") throw new TypeError("offline");
    return Response.json(server);
  });
  const draft = new Draft(1, { ...server, id: 7, fields: [{ text: "😀𠮷田さんと𠮷田" }] } as unknown as Review);
  const marks = (result = draft.result) => result.spans.flat().map((span) => `${slice(draft.texts[0]!, span)}/${span.label}`).join(" ");
  return { server, draft, marks };
}

test("a mark and its occurrences are one step, and an edit after an undo ends the redo", async () => {
  const { server, draft, marks } = open();
  draft.mark(at(1, 3), "NAME");
  await draft.flush();
  expect(marks(server.result)).toBe("𠮷田/NAME 𠮷田/NAME");
  draft.undo();
  await draft.flush();
  expect([marks(server.result), draft.canUndo, draft.canRedo]).toEqual(["", false, true]);
  draft.edit(mark(draft.result, at(0, 1), "ID"));
  expect([await draft.flush(), marks(server.result), draft.canRedo]).toEqual([true, "😀/ID", false]);
});

test("late occurrences join the later steps that still have the mark", async () => {
  const { draft, marks } = open();
  draft.mark(at(1, 3), "NAME");
  draft.edit(mark(draft.result, at(0, 1), "ID"));
  draft.edit(remove(draft.result, at(1, 3)));
  await draft.flush();
  expect(marks()).toBe("😀/ID");
  draft.undo();
  expect([await draft.flush(), marks()]).toEqual([true, "😀/ID 𠮷田/NAME 𠮷田/NAME"]);
});

test("a save that hangs is called slow, given up and sent again", async () => {
  const { server, draft, marks } = open();
  const [answering, deadline] = [fetch, new AbortController()];
  vi.spyOn(AbortSignal, "timeout").mockReturnValueOnce(deadline.signal);
  vi.stubGlobal("fetch", (_: string, { signal }: RequestInit) => new Promise((_, fail) => signal?.addEventListener("abort", () => fail(new Error("aborted")))));
  draft.edit(mark(draft.result, at(1, 3), "NAME"));
  await vi.advanceTimersByTimeAsync(slowMs);
  expect(draft.state).toBe("slow");
  vi.stubGlobal("fetch", answering);
  deadline.abort();
  await vi.advanceTimersByTimeAsync(retryMs);
  await vi.waitUntil(() => draft.state === "saved");
  expect(marks(server.result)).toBe("𠮷田/NAME");
});

test("a label given straight after a resize replaces that step", async () => {
  const { draft, marks } = open();
  draft.mark(at(1, 3), "NAME", true);
  await draft.flush();
  draft.mark(at(1, 3), "DRUG");
  expect([await draft.flush(), marks()]).toEqual([true, "𠮷田/DRUG 𠮷田/DRUG"]);
  draft.undo();
  expect([await draft.flush(), marks()]).toEqual([true, ""]);
});

test.each(["request", "answer"])("a save whose %s is lost is tried again, and stored once", async (lose) => {
  const { server, draft, marks } = open();
  server.lose = lose;
  draft.edit(mark(draft.result, at(1, 3), "NAME"));
  expect([await draft.flush(), draft.state]).toEqual([false, "offline"]);
  await vi.advanceTimersByTimeAsync(retryMs);
  await vi.waitUntil(() => draft.state === "saved");
  expect([marks(server.result), server.version, draft.body.version]).toEqual(["𠮷田/NAME", 2, 2]);
});

test("another tab's save is a conflict, also after a lost request, and is not overwritten", async () => {
  const { server, draft, marks } = open();
  Object.assign(server, { lose: "request", version: 2, result: mark(server.result, at(0, 1), "ID") });
  draft.edit(mark(draft.result, at(1, 3), "NAME"));
  await draft.flush();
  expect([await draft.flush(), draft.state, marks(server.result)]).toEqual([false, "conflict", "😀/ID"]);
});
