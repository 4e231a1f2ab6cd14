import { useEffect, useRef, useState } from "preact/hooks";
import { type Options, session } from "../api/client";

export interface Loaded<T> {
  /** The latest answer. It stays while a newer one is on its way. */
  data?: T;
  error?: unknown;
  /** True until the current inputs have their answer. */
  loading: boolean;
  reload: () => void;
}

/** Loads when an input changes, and again after as many milliseconds as pollAfter asks for, if any. */
export function useLoad<T>(load: (options: Options) => Promise<T>, inputs: unknown[], pollAfter?: (data: T) => number | false): Loaded<T> {
  const [round, setRound] = useState(0);
  const key = JSON.stringify([round, inputs]);
  const [state, setState] = useState<{ key?: string; data?: T; error?: unknown }>({});
  const reload = () => setRound((n) => n + 1);
  useEffect(() => {
    let current = true;
    let timer: number | undefined;
    let delay: number | false | undefined;
    const run = async (options: Options) => {
      try {
        const data = await load(options);
        delay = pollAfter?.(data);
        if (current) setState({ key, data });
      } catch (error) {
        if (current) setState((last) => ({ key, data: last.data, error }));
      }
      if (current && delay) timer = setTimeout(() => void run({ background: true }), delay);
    };
    void run({});
    session.addEventListener("signed-in", reload);
    return () => {
      current = false;
      clearTimeout(timer);
      session.removeEventListener("signed-in", reload);
    };
  }, [key]);
  return { data: state.data, error: state.error, loading: state.key !== key, reload };
}

export interface Action {
  busy: boolean;
  error?: unknown;
  /** Does the work, unless some is under way, and keeps its failure for display. */
  run: (work: () => Promise<unknown>) => void;
  /** The same, as a form's submit handler. */
  submit: (work: () => Promise<unknown>) => (event: Event) => void;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: unknown }>({ busy: false });
  const running = useRef(false);
  const run: Action["run"] = (work) => {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    work()
      .then(() => setState({ busy: false }), (error: unknown) => setState({ busy: false, error }))
      .finally(() => (running.current = false));
  };
  const submit: Action["submit"] = (work) => (event) => {
    event.preventDefault();
    run(work);
  };
  return { ...state, run, submit };
}

/** Follows a value once typing has paused. */
export function useSettled<T>(value: T): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), 250);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

export interface Paged<T> {
  rows: T[];
  loading: boolean;
  error?: unknown;
  /** Set while there may be more rows. */
  more?: () => void;
  reload: () => void;
}

const rowsAtOnce = 25;

/** Gathers a list page by page. next is 0 on the last page; a short page with more to come is followed at once. */
export function usePaged<T>(load: (cursor: number) => Promise<{ rows: T[]; next: number }>, inputs: unknown[]): Paged<T> {
  const [state, setState] = useState<{ rows: T[]; next: number; loading: boolean; error?: unknown }>({ rows: [], next: 0, loading: true });
  const latest = useRef(0);
  const gather = async (rows: T[], next: number) => {
    const turn = ++latest.current;
    const wanted = rows.length + rowsAtOnce;
    setState((last) => ({ ...last, loading: true }));
    try {
      for (let loading = true; loading; ) {
        const page = await load(next);
        if (turn !== latest.current) return;
        [rows, next] = [[...rows, ...page.rows], page.next];
        loading = next !== 0 && rows.length < wanted;
        setState({ rows, next, loading });
      }
    } catch (error) {
      if (turn === latest.current) setState({ rows, next, loading: false, error });
    }
  };
  const reload = () => void gather([], 0);
  useEffect(() => {
    reload();
    session.addEventListener("signed-in", reload);
    return () => {
      latest.current++;
      session.removeEventListener("signed-in", reload);
    };
  }, inputs);
  return { ...state, reload, more: state.next ? () => void gather(state.rows, state.next) : undefined };
}
