import { messages, problemText } from "../shared/i18n";
import { type Staged, unreadable, type Uploads } from "./useUploads";

const t = messages({
  en: {
    sending: "Sending: {sent} of {n} {n|file|files}", unreadable: "The file cannot be opened. Close it in other programs, and choose it again.",
    failed: "{n} {n|file|files} did not arrive. Send {n|it|them} again, or leave {n|it|them} out.", retry: "Send again", leaveOut: "Leave out", others: "and {n} more",
  },
  ja: {
    sending: "送信中：{n}個中{sent}個", unreadable: "ファイルを開けません。ほかのソフトで開いていれば閉じて、選び直してください。",
    failed: "{n}個のファイルを送れませんでした。送り直すか、取り除いてください。", retry: "送り直す", leaveOut: "取り除く", others: "ほか{n}個",
  },
});

const failuresShown = 100;

export const isSending = (item: Staged) => item.id === undefined && !item.error;

/** How far the uploads have come, and those that failed. */
export function UploadState({ uploads: { staged, retry, remove } }: { uploads: Uploads }) {
  const failed = staged.filter((item) => item.error);
  const sum = (bytes: (item: Staged) => number) => staged.reduce((total, item) => total + bytes(item), 0);
  return (
    <>
      {staged.some(isSending) && (
        <label class="import-progress" id="sending">
          {t("sending", { sent: staged.filter((item) => item.id !== undefined).length, n: staged.length })}
          <progress max={sum((item) => item.file.size) || 1} value={sum((item) => item.sent)} />
        </label>
      )}
      {failed.length > 0 && (
        <div class="notice warning stack" id="failed-uploads">
          <div class="row">
            <span class="grow" role="alert">{t("failed", { n: failed.length })}</span>
            <button name="retry" class="small" onClick={() => retry(failed)}>{t("retry")}</button>
            <button name="leave-out" class="small" onClick={() => remove(failed)}>{t("leaveOut")}</button>
          </div>
          <div class="scrolls" tabIndex={0}>
            {failed.slice(0, failuresShown).map(({ path, error }) => <p><b>{path}</b> {error === unreadable ? t("unreadable") : problemText(error)}</p>)}
            {failed.length > failuresShown && <p>{t("others", { n: failed.length - failuresShown })}</p>}
          </div>
        </div>
      )}
    </>
  );
}
