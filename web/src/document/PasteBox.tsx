import { useLayoutEffect, useRef } from "preact/hooks";

interface Props { name: string; label: string; value: string; readOnly?: boolean; set: (value: string) => void }

/** It opens with its last text selected, so that pasting replaces that. */
export function PasteBox({ label, set, ...attributes }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    box.current?.focus();
    box.current?.select();
  }, []);
  return <textarea ref={box} {...attributes} autocomplete="off" spellcheck={false} aria-label={label} placeholder={label} onInput={(event) => set(event.currentTarget.value)} />;
}
