import { useEffect, useRef, useState } from "preact/hooks";
import { isConflict, slowMs } from "./connection";
import type { Draft } from "./draft";
import type { SaveState } from "./editing";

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

export type Leaving = ReturnType<typeof useLeaving>;

/** Runs one way out of a record at a time, once the server has every edit. */
export function useLeaving(draft: Draft, queue: QueueActions) {
  const [busy, setBusy] = useState(false);
  const [slow, setSlow] = useState(false);
  const [error, setError] = useState<unknown>(null);
  // A confirmation that fails is not sent again by itself: the output may not have been seen.
  const [unconfirmed, setUnconfirmed] = useState(false);
  const leaving = useRef(false);
  useEffect(() => {
    setSlow(false);
    const timer = busy ? setTimeout(() => setSlow(true), slowMs) : undefined;
    return () => clearTimeout(timer);
  }, [busy]);

  const leaveBy = async (way: () => Promise<void>, confirming = false) => {
    if (leaving.current || draft.holding) return;
    leaving.current = true;
    setBusy(true);
    setError(null);
    setUnconfirmed(false);
    try {
      if (draft.state === "conflict" ? !confirming : await draft.settle()) await way();
      else setUnconfirmed(confirming);
    } catch (failure) {
      if (confirming && isConflict(failure)) draft.conflict();
      else setError(failure);
      setUnconfirmed(confirming);
    }
    leaving.current = false;
    setBusy(false);
  };
  const saveState: SaveState = slow && busy && draft.state === "saved" ? "slow" : draft.state;
  return {
    busy: busy || draft.holding, error, unconfirmed, saveState,
    leave: (way: () => Promise<void>) => () => void leaveBy(way),
    confirm: () => void leaveBy(() => queue.confirm(draft.body), true),
    hold: () => draft.hold(() => queue.hold(draft.body, draft.holdReason.trim())),
  };
}
