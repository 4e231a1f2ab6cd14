import { registerProblems } from "../shared/i18n";

registerProblems({
  "task-broken-off": { en: "The work was broken off, as by a restart of the server. Start it again.", ja: "サーバーの再起動などで処理が中断されました。もう一度実行してください。" },
  "task-failed": {
    en: "The work failed. Start it again, and if it fails again ask an administrator to read the server's log.",
    ja: "処理に失敗しました。もう一度実行し、それでも失敗するときは管理者にサーバーのログの確認を依頼してください。",
  },
  "task-records-removed": {
    en: "Records were erased or an import was undone, so the release that had not been downloaded was deleted. Make a new one.",
    ja: "レコードの消去または取り込みの取り消しがあったため、ダウンロード前のリリースを削除しました。作成し直してください。",
  },
  "release-under-way": { en: "A release of this project is being made. Wait until it is done.", ja: "このプロジェクトのリリースを作成中です。終わるまでお待ちください。" },
  "release-not-waiting": {
    en: "No release waits to be downloaded. Use “Download again” in the list of releases.",
    ja: "ダウンロード待ちのリリースはありません。「リリースの履歴」の「再ダウンロード」を使ってください。",
  },
  "release-called-back": {
    en: "Release #{0} is not handed out: {1} of its records have been flagged, reopened or held since it was made. Make a new release.",
    ja: "リリース #{0} は、作成後に{1}件のレコードが再確認や保留になったため、ダウンロードできません。作成し直してください。",
  },
});
