import { useEffect, useState } from "preact/hooks";

const segments = () => location.hash.replace(/^#\/?/, "").split("/");

/** The parts of the address after "#/". */
export function useRoute(): string[] {
  const [route, setRoute] = useState(segments);
  useEffect(() => {
    const update = () => setRoute(segments());
    addEventListener("hashchange", update);
    update();
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}

/** Goes to a page, such as "/p/1/records". */
export function navigate(path: string): void {
  location.hash = path;
}
