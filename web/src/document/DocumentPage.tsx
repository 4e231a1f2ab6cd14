// The page for one document: put it in, check and take it out, and read an answer with the names back.
import "./document.css";
import { useState } from "preact/hooks";
import { useAction } from "../shared/hooks";
import { CheckStep } from "./CheckStep";
import { InputStep } from "./InputStep";
import { MappingBar } from "./MappingBar";
import { t } from "./messages";
import { RevealStep } from "./RevealStep";
import { examine, steps, tab, update, useTab } from "./tab";
import { sourceOf } from "./transfer";

export function DocumentPage() {
  useTab();
  const action = useAction();
  // A refused file stays at hand, to be tried in another encoding.
  const [refused, setRefused] = useState<File>();
  const takeFile = (file: File) => action.run(async () => {
    update({ step: "input" });
    setRefused(file);
    await examine(await sourceOf(file, tab.encoding), file.name);
    setRefused(undefined);
  });
  const takeText = () => action.run(async () => {
    setRefused(undefined);
    await examine({ text: tab.text });
  });
  // Left to the browser, a file that is dropped beside the box would replace the page.
  const onDrag = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const file = event.dataTransfer.files[0];
    if (event.type === "drop" && file && tab.step !== "reveal") takeFile(file);
  };

  return (
    <div class="document" onDragOver={onDrag} onDrop={onDrag}>
      <header class="document-bar">
        <nav aria-label={t("steps")}>
          {steps.map((step, i) => (
            <button key={step} type="button" name={`step-${step}`} aria-current={step === tab.step ? "step" : undefined} disabled={step === "check" && !tab.draft} onClick={() => update({ step })}>
              <b>{i + 1}</b>{t(step)}
            </button>
          ))}
        </nav>
        <MappingBar />
      </header>
      {tab.step === "reveal" ? <RevealStep />
        : tab.step === "check" && tab.draft ? <CheckStep draft={tab.draft} />
        : <InputStep action={action} file={refused} onText={takeText} onFile={takeFile} />}
    </div>
  );
}
