import { useState } from "preact/hooks";
import { api } from "../../api/client";
import type { ModelVersion, Project } from "../../api/types";
import { useLoad } from "../../shared/hooks";
import { formatNumber, formatTime, labelName } from "../../shared/i18n";
import { pagePath } from "../../shared/names";
import { Await } from "../../shared/Page";
import { reasonText, t, versionName } from "./messages";

const sets = ["heldOut", "replay", "regression"] as const;
const errors = ["leaks", "overmasked", "lost"] as const;

/** One trained version: the gate's decision, both models' scores, and what it would newly miss. */
export function Version({ project, version, live, use }: { project: Project; version: ModelVersion; live: boolean; use: () => void }) {
  const { report } = version;
  const [showMisses, setShowMisses] = useState(false);
  const missed = report.newlyMissed.length;
  const usable = report.accepted && !version.erased;
  return (
    <section class="card stack model-version" data-version={version.version}>
      <header class="row">
        <h2>{versionName(version.version)}</h2>
        <span class={`badge state-${live ? "confirmed" : usable ? "pending" : "failed"}`}>{t(live ? "live" : version.erased ? "erased" : report.accepted ? "accepted" : "refused")}</span>
        <span class="muted grow">{t("from", { time: formatTime(version.createdAt), n: version.records })}</span>
        {usable && !live && <button name="use" class="small" onClick={use}>{t("use")}</button>}
      </header>
      {!report.accepted && <div class="notice warning">{report.reasons.map((reason) => <p key={reason}>{reasonText(reason)}</p>)}</div>}
      {report.trained > 0 && (
        <>
          <Scores version={version} />
          {!missed ? <p>{t("noMisses")}</p> : showMisses ? <Misses project={project} version={version.version} total={missed} />
            : <p><button name="misses" class="small" onClick={() => setShowMisses(true)}>{t("misses", { n: missed })}</button></p>}
        </>
      )}
    </section>
  );
}

function Scores({ version: { version, baseline, report } }: { version: ModelVersion }) {
  return (
    <div class="model-scores">
      <table>
        <thead>
          <tr><th scope="col" rowSpan={2}>{t("testedOn")}</th>{errors.map((error) => <th scope="colgroup" colSpan={2}>{t(error)}</th>)}</tr>
          <tr>{errors.flatMap(() => [baseline, version].map((each) => <th scope="col">{versionName(each)}</th>))}</tr>
        </thead>
        <tbody>
          {sets.map((set) => (
            <tr key={set}>
              <th scope="row">{t(set)} <small>{t("records", { n: report[set].records })}</small></th>
              {errors.flatMap((error) => {
                const [old, now] = [report[set].current[error], report[set].candidate[error]];
                return [<td>{formatNumber(old)}</td>, <td class={now < old ? "better" : now > old ? "worse" : undefined}>{formatNumber(now)}</td>];
              })}
            </tr>
          ))}
        </tbody>
      </table>
      <small class="muted">{t("scoresHint")}</small>
    </div>
  );
}

/** Loads only when asked, since each excerpt is logged as seen. */
function Misses({ project, version, total }: { project: Project; version: number; total: number }) {
  const misses = useLoad(() => api("GET /projects/{project}/models/{model}/misses", { project: project.id, model: version }), []);
  return (
    <Await loaded={misses}>
      {(list) => (
        <ul class="model-misses">
          {list.map((miss) => (
            <li class={`label-${miss.label}`}>
              <a href={pagePath(project, `review/${miss.record}`)}>{t("record", { n: String(miss.record) })}</a>
              <span class="badge">{labelName(miss.label)}</span>
              <span>{miss.before}<mark>{miss.text}</mark>{miss.after}</span>
            </li>
          ))}
          {list.length < total && <li class="muted">{t("notShown", { n: total - list.length })}</li>}
        </ul>
      )}
    </Await>
  );
}
