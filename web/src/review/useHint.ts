import { useEffect, useState } from "preact/hooks";

const hintMs = 4000;

/** A message that goes away by itself. */
export function useHint(): [string | undefined, (text: string) => void] {
  const [hint, setHint] = useState<{ text: string }>();
  useEffect(() => {
    const timer = setTimeout(() => setHint(undefined), hintMs);
    return () => clearTimeout(timer);
  }, [hint]);
  return [hint?.text, (text) => setHint({ text })];
}
