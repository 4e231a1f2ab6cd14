import { useEffect, useState } from "preact/hooks";
import type { Output, Result } from "../api/types";
import { isTransient, retryMs } from "./connection";
import type { Editing } from "./editing";

const debounceMs = 60;

/** The source of a table to try, or none for the project's. A new object asks again, as after a switch of tables. */
export interface TableChoice { source?: string }

export interface Preview {
  outputs: Output[];
  /** False while the outputs belong to an earlier result or table. */
  current: boolean;
  /** Why they could not be renewed. */
  error: unknown;
}

/** Keeps the server's output in step with a result. initial, if known, belongs to the first result and table. */
export function usePreview(draft: Editing, result: Result, table: TableChoice, initial: Output[] | null): Preview {
  const [shown, setShown] = useState({ result: initial && result, table, outputs: initial ?? [] });
  const [error, setError] = useState<unknown>(null);
  const current = shown.result === result && shown.table === table;

  useEffect(() => {
    if (current) return;
    let wanted = true;
    const ask = async () => {
      try {
        const outputs = await draft.outputs(result, table.source);
        if (!wanted) return;
        setShown({ result, table, outputs });
        setError(null);
      } catch (failure) {
        if (!wanted) return;
        setError(failure);
        if (isTransient(failure)) timer = setTimeout(ask, retryMs);
      }
    };
    let timer = setTimeout(ask, debounceMs);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [result, table]);

  return { outputs: shown.outputs, current, error: current ? null : error };
}
