import { useEffect, useState } from "preact/hooks";

const segments = () => location.hash.replace(/^#\/?/, "").split("/");

/** A page that would lose something if it were left. It is to call either leave or stay. */
export type Guard = (choice: { leave: () => void; stay: () => void }) => void;

export const guards = new Set<Guard>();

/** Leaves by some other way than the address, such as signing out, once the page agrees. */
export function askToLeave(leave: () => void): void {
  const [guard] = guards;
  if (guard) guard({ leave, stay: () => undefined });
  else leave();
}

/** Loads the page anew without asking: what one user typed must not be there for the next. */
export function reloadUnasked(): void {
  guards.clear();
  location.reload();
}

/** The parts of the address after "#/". They stay as they were while a guard asks. */
export function useRoute(): string[] {
  const [route, setRoute] = useState(segments);
  useEffect(() => {
    const update = () => setRoute(segments());
    let asked: string | undefined;
    const changed = ({ oldURL }: HashChangeEvent) => {
      const [guard] = guards;
      if (!guard) return update();
      const from = (asked ??= oldURL);
      const answer = (follow: () => void) => () => {
        if (asked !== undefined) follow();
        asked = undefined;
      };
      guard({ leave: answer(update), stay: answer(() => history.pushState(null, "", from)) });
    };
    addEventListener("hashchange", changed);
    update();
    return () => removeEventListener("hashchange", changed);
  }, []);
  return route;
}

/** Goes to a page, such as "/p/1/records". */
export function navigate(path: string): void {
  location.hash = path;
}
