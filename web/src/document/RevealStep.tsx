// The last step: an answer from elsewhere, with the originals back.
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Answer } from "../api/routes";
import { endsOutside, lineEnds } from "../review/blocks";
import { TextView } from "../review/TextView";
import { useAction, useLoad, useSettled } from "../shared/hooks";
import { labelName } from "../shared/i18n";
import { ErrorNotice } from "../shared/Page";
import { t, whyUnplaced } from "./messages";
import { PasteBox } from "./PasteBox";
import { tab, update } from "./tab";
import { copyText } from "./transfer";

type Revealed = Answer<"POST /reveal">;

export function RevealStep() {
  const text = useSettled(tab.answer);
  const subject = useSettled(tab.subject).trim();
  const { mapping, rows } = tab;
  const loaded = useLoad(async () => (text.trim() && rows ? api("POST /reveal", { body: { text, subject, mapping } }) : null), [text, subject, mapping]);
  const revealed = loaded.error ? null : loaded.data;
  const current = !loaded.loading && text === tab.answer && subject === tab.subject.trim();
  const action = useAction();
  const [copied, setCopied] = useState<Revealed>();
  const copy = (shown: Revealed) => action.run(() => copyText(Promise.resolve(shown.text)).then(() => setCopied(shown)));

  return (
    <div class="document-step document-reveal">
      <header>
        <h1>{t("revealTitle")}</h1>
        <p class="muted">{t("revealLead")}</p>
      </header>
      {!rows && <p class="notice warning">{t("nothingToReveal")}</p>}
      <ErrorNotice error={loaded.error} retry={loaded.reload} />
      <ErrorNotice error={action.error} />
      {(tab.subject || revealed?.unplaced.some(({ why }) => why === "several-subjects")) && (
        <label class="notice warning row">
          {t("whose")}
          <input name="subject" autocomplete="off" value={tab.subject} onInput={(event) => update({ subject: event.currentTarget.value })} />
        </label>
      )}
      <div class="document-halves">
        <PasteBox name="answer" label={t("pasteAnswer")} value={tab.answer} set={(answer) => update({ answer })} />
        <section class="document-revealed" aria-busy={!current}>
          {revealed ? <RevealedText revealed={revealed} /> : <p class="muted">{t("appearsHere")}</p>}
          {!!revealed?.unplaced.length && <Unplaced revealed={revealed} />}
        </section>
      </div>
      <footer class="row end">
        {revealed && <span class="muted" role="status">{copied === revealed ? t("copiedRevealed") : t("restored", { n: revealed.restored.length })}</span>}
        <button type="button" name="copy-revealed" disabled={!revealed || !current} onClick={() => revealed && copy(revealed)}>{t("copyRevealed")}</button>
      </footer>
    </div>
  );
}

function RevealedText({ revealed: { text, restored, unplaced } }: { revealed: Revealed }) {
  const chars = Array.from(text);
  const marks = restored.map(({ start, end, label }) => ({ start, end, class: `label-${label}`, caption: labelName(label) }));
  return <TextView field={0} side="revealed" chars={chars} ends={endsOutside(lineEnds(chars), marks)} marks={marks} layers={[{ class: "is-unplaced", ranges: unplaced }]} />;
}

function Unplaced({ revealed }: { revealed: Revealed }) {
  const distinct = new Map(revealed.unplaced.map((each) => [`${each.why} ${each.text}`, each]));
  return (
    <div class="notice warning document-unplaced">
      <h2>{t("unplaced")}</h2>
      <ul>{[...distinct].map(([key, { text, why }]) => <li key={key}><b>{text}</b> {whyUnplaced(why)}</li>)}</ul>
    </div>
  );
}
