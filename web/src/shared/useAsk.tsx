import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "./Form";

export interface Question {
  title: string;
  /** What will happen, or go. */
  text: string;
  verb: string;
  work: () => Promise<unknown>;
}

/** For work that cannot simply be taken back: ask opens a dialog, which the caller renders outside any form or list. */
export function useAsk(): [ask: (question: Question) => void, dialog: ComponentChildren] {
  const [asked, ask] = useState<Question>();
  return [ask, asked && <Dialog title={asked.title} verb={asked.verb} danger submit={asked.work} close={() => ask(undefined)}><p>{asked.text}</p></Dialog>];
}
