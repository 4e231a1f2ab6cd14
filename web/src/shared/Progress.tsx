import type { Project } from "../api/types";
import { formatNumber } from "./i18n";
import { stateName, states } from "./names";

/** How many of a project's records are in each state. */
export function Progress({ project: { counts } }: { project: Project }) {
  const present = states.filter((state) => counts[state] > 0);
  return (
    <div class="states">
      <div class="states-bar" aria-hidden="true">
        {present.map((state) => <span key={state} class={`state-${state}`} style={{ flexGrow: counts[state] }} />)}
      </div>
      <ul>
        {present.map((state) => <li key={state} class={`state-${state}`}>{stateName(state)} <b>{formatNumber(counts[state])}</b></li>)}
      </ul>
    </div>
  );
}
