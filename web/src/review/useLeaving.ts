import { useRef, useState } from "preact/hooks";
import type { Draft } from "./draft";
import { isConflict } from "./editing";

/** The ways to leave a record. Each rejects if the record has to stay. */
export interface QueueActions {
  confirm: (body: Draft["body"]) => Promise<void>;
  hold: (body: Draft["body"], reason: string) => Promise<void>;
  skip: () => Promise<void>;
  back: (() => Promise<void>) | undefined;
  reload: () => Promise<void>;
  reopen: () => Promise<void>;
  takeOver: () => Promise<void>;
}

/** Runs one way out of a record at a time, once the server has every edit. */
export function useLeaving(draft: Draft, queue: QueueActions) {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<unknown>(null);
  const leaving = useRef(false);
  const leaveBy = async (way: () => Promise<void>) => {
    if (leaving.current) return;
    leaving.current = true;
    setBusy(true);
    setError(null);
    try {
      if (draft.state === "conflict" || (await draft.flush())) await way();
    } catch (failure) {
      setError(failure);
    }
    leaving.current = false;
    setBusy(false);
  };
  const leave = (way: () => Promise<void>) => () => void leaveBy(way);
  const decide = (way: () => Promise<void>) => void leaveBy(async () => {
    try {
      if (draft.state !== "conflict") await way();
    } catch (failure) {
      if (!isConflict(failure)) throw failure;
      draft.conflict();
    }
  });
  return { busy, error, leave, confirm: () => decide(() => queue.confirm(draft.body)), hold: (reason: string) => decide(() => queue.hold(draft.body, reason)) };
}
