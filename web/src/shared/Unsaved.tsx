import { useLayoutEffect, useState } from "preact/hooks";
import { Dialog } from "./Form";
import { messages } from "./i18n";
import { type Guard, guards } from "./router";

const t = messages({
  en: { title: "Leave without saving?", lost: "What you entered on this page is not saved, and will be lost.", leave: "Discard and leave", stay: "Stay on this page" },
  ja: { title: "保存せずに移動しますか？", lost: "このページで入力した内容は保存されておらず、失われます。", leave: "破棄して移動", stay: "このページに残る" },
});

/** While it is rendered, leaving the page asks first. Render it outside any form. lost says what would be lost. */
export function Unsaved({ lost }: { lost?: string }) {
  const [choice, setChoice] = useState<Parameters<Guard>[0]>();
  useLayoutEffect(() => {
    const warn = (event: Event) => guards.has(setChoice) && event.preventDefault();
    guards.add(setChoice);
    addEventListener("beforeunload", warn);
    return () => {
      guards.delete(setChoice);
      removeEventListener("beforeunload", warn);
    };
  }, []);
  // If the saving ends while the question is open, there is nothing left to ask.
  useLayoutEffect(() => () => void (guards.has(setChoice) || choice?.leave()), [choice]);
  if (!choice) return null;
  const close = () => {
    choice.stay();
    setChoice(undefined);
  };
  return (
    <Dialog title={t("title")} verb={t("leave")} cancel={t("stay")} danger submit={() => Promise.resolve(choice.leave())} close={close}>
      <p id="unsaved">{lost ?? t("lost")}</p>
    </Dialog>
  );
}
