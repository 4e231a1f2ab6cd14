import type { Review } from "../api/types";
import { problemText } from "../shared/i18n";
import type { Draft } from "./draft";
import { t } from "./messages";
import type { Leaving } from "./useLeaving";

interface Props { review: Review; draft: Draft; leaving: Leaving; onReload: () => void; onTakeOver?: (() => void) | undefined }

/** Says what keeps a record from being edited, saved or left. */
export function Notice({ review, draft, leaving: { saveState, error, unconfirmed }, onReload, onTakeOver }: Props) {
  if (saveState === "conflict") {
    return <p class="notice error" role="alert">{t("conflictText")} <button type="button" class="small" name="reload" onClick={onReload}>{t("reload")}</button></p>;
  }
  const undecided = draft.holding ? t("notHeld") : unconfirmed && t("notConfirmed");
  const cancel = draft.holding && <button type="button" class="small" name="cancel-hold" onClick={() => draft.cancelHold()}>{t("cancelHold")}</button>;
  if (saveState === "failed") {
    return (
      <p class="notice error" role="alert">
        <span class="grow">{undecided} {problemText(draft.error)}</span>
        <button type="button" class="small" onClick={() => void draft.flush()}>{t("retry")}</button>{cancel}
      </p>
    );
  }
  if (saveState === "offline") return <p class="notice warning" role="alert">{undecided} {t("offlineText")} {cancel}</p>;
  if (saveState === "slow") return <p class="notice warning is-passing" role="alert">{undecided} {t("slowText")}</p>;
  if (error) return <p class="notice error" role="alert">{undecided} {problemText(error)}</p>;
  if (unconfirmed) return <p class="notice warning" role="alert">{undecided}</p>;
  if (review.editable) return review.holdReason ? <p class="notice">{t("wasHeld", { reason: review.holdReason })}</p> : null;
  const state = review.flagged ? "flagged" : review.submitted && review.state !== "escalated" ? "submitted" : review.state;
  return (
    <p class={`notice ${state === "held" || state === "flagged" ? "warning" : state === "confirmed" ? "ok" : ""}`}>
      {t(state, { reason: review.holdReason })}{review.state === "confirmed" && " " + t(review.mayReopen ? "reopenToChange" : "othersReopen")}
      {onTakeOver && <button type="button" class="small" name="take-over" onClick={onTakeOver}>{t("takeOver")}</button>}
    </p>
  );
}
