import "./audit.css";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { AuditReport } from "../api/types";
import { Field } from "../shared/Form";
import { useAction } from "../shared/hooks";
import { formatTime } from "../shared/i18n";
import { ErrorNotice } from "../shared/Page";
import { damageName, t } from "./messages";

export function Checkpoint({ said, value }: { said: string; value: string }) {
  return <p class="notice ok" role="status">{said} {t("keep")} <code class="checkpoint">{value}</code></p>;
}

/** Checks the log of a project, or of the workspace, for tampering. */
export function Verify({ project, projectName }: { project?: number; projectName: (id: number) => string }) {
  const [earlier, setEarlier] = useState("");
  const [result, setResult] = useState<AuditReport & { pinned: boolean }>();
  const action = useAction();
  const check = async () => {
    setResult(undefined);
    const body = { checkpoints: earlier.trim() ? [earlier] : [] };
    const report = await (project ? api("POST /projects/{project}/audit/verify", { project, body }) : api("POST /audit/verify", { body }));
    setResult({ ...report, pinned: body.checkpoints.length > 0 });
  };
  return (
    <form id="verify" class="card stack" onSubmit={action.submit(check)}>
      <Field label={t("earlier")} hint={t("earlierHint")}>
        <input name="checkpoint" autocomplete="off" spellcheck={false} value={earlier} onInput={(event) => setEarlier(event.currentTarget.value)} />
      </Field>
      <div class="row"><button type="submit" class="primary" disabled={action.busy}>{t(action.busy ? "checking" : "check")}</button></div>
      <ErrorNotice error={action.error} />
      {result?.checkpoint && <Checkpoint said={`${t("sound", { n: result.entries })} ${result.pinned ? t("pinned") : ""}`} value={result.checkpoint} />}
      {result && !result.checkpoint && (
        <div class="notice error" role="alert">
          <strong>{t("damaged")}</strong>
          {result.problems.map((problem) => (
            <p key={problem.projectId}>
              {t("place", { chain: projectName(problem.projectId) || t("workspace"), n: problem.seq, damage: damageName(problem.damage) })}
              {problem.after > 0 && t("after", { time: formatTime(problem.after, "medium") })}
            </p>
          ))}
        </div>
      )}
    </form>
  );
}
