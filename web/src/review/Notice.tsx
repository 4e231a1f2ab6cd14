import type { Review } from "../api/types";
import { problemText } from "../shared/i18n";
import type { Draft } from "./draft";
import { t } from "./messages";

interface Props { review: Review; draft: Draft; error: unknown; onReload: () => void; onTakeOver?: (() => void) | undefined }

/** Says what keeps a record from being edited, saved or left. */
export function Notice({ review, draft, error, onReload, onTakeOver }: Props) {
  if (draft.state === "conflict") {
    return <p class="notice error" role="alert">{t("conflictText")} <button type="button" class="small" name="reload" onClick={onReload}>{t("reload")}</button></p>;
  }
  if (draft.state === "failed") {
    return <p class="notice error" role="alert">{problemText(draft.error)} <button type="button" class="small" onClick={() => void draft.flush()}>{t("retry")}</button></p>;
  }
  if (draft.state === "offline") return <p class="notice warning" role="alert">{t("offlineText")}</p>;
  if (error) return <p class="notice error" role="alert">{problemText(error)}</p>;
  if (review.editable) return null;
  return (
    <p class={`notice ${review.state === "held" ? "warning" : review.state === "confirmed" ? "ok" : ""}`}>
      {t(review.submitted && review.state !== "escalated" ? "submitted" : review.state, { reason: review.holdReason })}
      {onTakeOver && <button type="button" class="small" name="take-over" onClick={onTakeOver}>{t("takeOver")}</button>}
    </p>
  );
}
