import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../../api/client";
import type { Project, SweepState } from "../../api/types";
import { type Loaded, useLoad } from "../../shared/hooks";
import { isUnderWay, taskPollMs } from "../TaskProgress";

/** How soon the page learns that somebody else's work has outdated the list. */
const idlePollMs = 5000;

export interface Sweeping extends Loaded<SweepState> {
  /** Sweeps again if the list is outdated. */
  renew: () => void;
  /** Set while the data is of other choices than the page's. */
  stale: boolean;
}

/**
 * Follows a project's stored sweep. It starts one only when the page is opened or its choices
 * change: while people review, the list is outdated again at once, and sweeps would never end.
 */
export function useSweep(project: Project, unreviewed: boolean): Sweeping {
  const [round, setRound] = useState(0);
  const occasion = JSON.stringify([round, unreviewed, project.table, project.counts.detecting > 0]);
  const served = useRef("");
  const loaded = useLoad(async (options) => {
    const of = { project: project.id, unreviewed };
    const state = await api("GET /projects/{project}/sweep/task", of, options);
    // A sweep that is under way may be of the project as it was, so the occasion waits for its end.
    if (served.current === occasion || isUnderWay(state.task)) return { ...state, occasion };
    const task = state.current ? state.task : await api("POST /projects/{project}/sweep/task", of, options);
    served.current = occasion;
    return { ...state, task, occasion };
  }, [occasion], ({ task }) => (isUnderWay(task) ? taskPollMs(task) : idlePollMs));
  useEffect(() => {
    addEventListener("focus", loaded.reload);
    return () => removeEventListener("focus", loaded.reload);
  }, []);
  return { ...loaded, stale: loaded.data?.occasion !== occasion, renew: () => setRound((n) => n + 1) };
}
