// The panels beside the text.
import { useMemo } from "preact/hooks";
import type { Editing } from "./editing";
import { Inspector, Tally } from "./Inspector";
import { PeoplePanel } from "./PeoplePanel";
import type { Marking } from "./useMarking";
import type { Preview } from "./usePreview";

interface Props { draft: Editing; marking: Marking; preview: Preview; editable: boolean; onDone: () => void }

export function Panels(props: Props) {
  const { draft, marking, preview, editable } = props;
  const field = marking.focus.chosen?.field;
  const outputs = useMemo(() => (field === undefined ? preview.outputs : draft.within(field, preview.outputs)), [field, preview.outputs]);
  return (
    <>
      <Inspector {...props} />
      <PeoplePanel draft={draft} marking={marking} outputs={outputs} editable={editable} />
      <Tally result={draft.result} marking={marking} />
    </>
  );
}
