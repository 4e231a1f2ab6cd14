import { useEffect, useRef, useState } from "preact/hooks";

// Nobody takes in a record this fast, and the second stroke of a double press comes sooner.
const glanceMs = 400;

/** Holds back keys and clicks that come before what is new on screen can have been seen. */
export function useGlance() {
  const fresh = useRef(true);
  const [round, setRound] = useState(0);
  const [, setEnded] = useState(-1);
  // An effect runs after painting, so the time that drawing takes does not count.
  useEffect(() => {
    const timer = setTimeout(() => {
      fresh.current = false;
      setEnded(round);
    }, glanceMs);
    return () => clearTimeout(timer);
  }, [round]);
  const restart = () => {
    fresh.current = true;
    setRound((n) => n + 1);
  };
  /** An action that comes too soon starts the wait again, so that drumming on a key never gets through. */
  const guard = (action: (() => void) | undefined) => action && (() => (fresh.current ? restart() : action()));
  return { fresh: fresh.current, restart, guard };
}
