// Walks a reviewer through a project's queue, one record at a time.
import "./review.css";
import "./text.css";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Next, Project, Withheld } from "../api/types";
import { NextStepBar } from "../app/NextStepBar";
import { problemText } from "../shared/i18n";
import { inReview } from "../shared/names";
import { inTime } from "./connection";
import { flushDrafts } from "./draft";
import { useShortcuts } from "./keys";
import { t } from "./messages";
import { RecordScreen } from "./RecordScreen";
import { WithheldNotice } from "./Withheld";
import type { QueueActions } from "./useLeaving";

const detectionPollMs = 2000;
const colleaguePollMs = 5000;

export function ReviewPage({ project, recordId }: { project: Project; recordId?: number }) {
  return <Queue key={project.id} initial={project} recordId={recordId} />;
}

function Queue({ initial, recordId }: { initial: Project; recordId: number | undefined }) {
  const [project, setProject] = useState(initial);
  // Each showing has a serial, so that a record which is loaded again starts afresh.
  const [shown, setShown] = useState<Next & { serial: number }>();
  const [failure, setFailure] = useState<{ error: unknown; retry: () => void }>();
  // It stays while the empty queue asks again, and goes when the reviewer moves on.
  const [withheld, setWithheld] = useState<Withheld>();
  const trail = useRef({ visited: [] as number[], skipped: [] as number[], serial: 0, mounted: true, reserved: 0 }).current;
  const current = shown?.review;

  /** If this fails, the reservation runs out in time. */
  const free = (record: number) => void api("POST /projects/{project}/records/{record}/leave", { project: project.id, record }, { background: true, keepalive: true }).catch(() => {});
  /** Notes which record is reserved for the reviewer now, or 0, and frees the one before. */
  const reserve = (id: number) => {
    if (trail.reserved && trail.reserved !== id) free(trail.reserved);
    trail.reserved = id;
  };
  const show = (next: Next) => {
    reserve(next.review?.editable ? next.review.id : 0);
    if (!trail.mounted) return reserve(0);
    setShown({ ...next, serial: ++trail.serial });
    setFailure(undefined);
    setWithheld((last) => (last?.record === next.review?.id ? undefined : last));
    trail.skipped = trail.skipped.filter((id) => id !== next.review?.id);
    history.replaceState(null, "", `#/p/${project.id}/review${next.review ? `/${next.review.id}` : ""}`);
    // Else the router would take a link to the record that it last knew of for no change.
    dispatchEvent(new HashChangeEvent("hashchange"));
  };
  const advance = (next: Next) => {
    // A decision that got through late does not take the place of a record that was asked for since.
    if (shown?.serial !== trail.serial) return next.review ? free(next.review.id) : undefined;
    trail.reserved = 0;
    if (current) trail.visited.push(current.id);
    show(next);
    setWithheld(next.verdict);
  };
  const fetchNext = (background = false) => api("POST /projects/{project}/next", { project: project.id, body: { skip: trail.skipped } }, { background, ...inTime() });
  const fetchRecord = async (id: number, verb: "open" | "reopen" | "take-over" = "open"): Promise<Next> => {
    const review = await api(`POST /projects/{project}/records/{record}/${verb}`, { project: project.id, record: id }, inTime());
    return { review, counts: (await api("GET /projects/{project}", { project: project.id })).counts };
  };
  const load = (fetch: () => Promise<Next>) => {
    const serial = ++trail.serial;
    flushDrafts().then(fetch).then(
      (next) => serial === trail.serial && show(next),
      (error: unknown) => serial === trail.serial && setFailure({ error, retry: () => load(fetch) }),
    );
  };
  const fetchLast = async () => {
    const last = await fetchRecord(trail.visited.at(-1)!);
    trail.visited.pop();
    return last;
  };

  useEffect(() => {
    const end = () => reserve(0);
    addEventListener("pagehide", end);
    return () => {
      removeEventListener("pagehide", end);
      trail.mounted = false;
      end();
    };
  }, []);
  useEffect(() => {
    if (recordId === undefined ? !shown || (current && !current.editable) : recordId !== current?.id) load(() => (recordId === undefined ? fetchNext() : fetchRecord(recordId)));
  }, [recordId]);

  const waiting = shown && !current && shown.counts.detecting + inReview(shown.counts) > 0 && !failure;
  useEffect(() => {
    if (!waiting) return;
    const timer = setTimeout(() => load(() => fetchNext(true)), shown.counts.detecting ? detectionPollMs : colleaguePollMs);
    return () => clearTimeout(timer);
  }, [waiting, shown]);

  if (failure) {
    return (
      <section class="review-empty">
        <p class="notice error" role="alert">{problemText(failure.error)}</p>
        <button type="button" onClick={failure.retry}>{t("retry")}</button>
      </section>
    );
  }
  if (!shown) return <section class="review-empty muted">{t("loading")}</section>;
  const canGoBack = trail.visited.length > 0;
  if (!current) {
    const showSkipped = () => {
      trail.skipped = [];
      load(fetchNext);
    };
    return (
      <EmptyQueue project={project} counts={shown.counts} withheld={withheld} onShowSkipped={trail.skipped.length && inReview(shown.counts) ? showSkipped : undefined}
        onBack={canGoBack ? () => load(fetchLast) : undefined} />
    );
  }
  const ids = { project: project.id, record: current.id };
  const queue: QueueActions = {
    confirm: async (body) => advance(await api("POST /projects/{project}/records/{record}/confirm", { ...ids, body: { ...body, skip: trail.skipped } }, inTime())),
    hold: async (body, reason) => advance(await api("POST /projects/{project}/records/{record}/hold", { ...ids, body: { ...body, reason, skip: trail.skipped } }, inTime())),
    skip: async () => {
      if (current.editable) {
        await api("POST /projects/{project}/records/{record}/leave", { ...ids, skipped: true }, inTime());
        trail.skipped.push(current.id);
      }
      advance(await fetchNext());
    },
    back: canGoBack ? async () => show(await fetchLast()) : undefined,
    reload: async () => show(await fetchRecord(current.id)),
    reopen: async () => show(await fetchRecord(current.id, "reopen")),
    takeOver: async () => show(await fetchRecord(current.id, "take-over")),
  };
  return <RecordScreen key={shown.serial} project={project} onProject={setProject} review={current} counts={shown.counts} queue={queue} withheld={withheld} />;
}

interface EmptyProps { project: Project; counts: Next["counts"]; withheld: Withheld | undefined; onBack: (() => void) | undefined; onShowSkipped: (() => void) | undefined }

function EmptyQueue({ project, counts, withheld, onBack, onShowSkipped }: EmptyProps) {
  useShortcuts({ B: onBack });
  const counted = useMemo(() => ({ ...project, counts }), [project, counts]);
  const kind = counts.detecting ? "detecting" : onShowSkipped ? "skipped" : inReview(counts) ? "waiting" : Object.values(counts).some(Boolean) ? "done" : "empty";
  return (
    <section class="review-empty" data-queue={kind} role="status">
      <div class="review-empty-sign" aria-hidden="true">{kind === "done" || kind === "waiting" ? "✓" : "…"}</div>
      <h1>{t(`${kind}Title`)}</h1>
      {kind !== "skipped" && <p class="muted">{t(`${kind}Text`, { n: counts.detecting || inReview(counts) })}</p>}
      <WithheldNotice project={project} withheld={withheld} />
      {kind !== "detecting" && kind !== "skipped" && <NextStepBar project={counted} />}
      <div class="row">
        {onBack && <button type="button" onClick={onBack}>{t("back")} <kbd>B</kbd></button>}
        <a class="button" href={`#/p/${project.id}/records`}>{t("records")}</a>
        {onShowSkipped && <button type="button" class="primary" onClick={onShowSkipped}>{t("showSkipped")}</button>}
      </div>
    </section>
  );
}
