import { language, messages } from "../shared/i18n";

export const t = messages({
  en: {
    steps: "Steps", input: "Paste or drop", check: "Check and copy", reveal: "Read the answer",
    title: "Anonymize one document", lead: "Names, dates and other identifiers are replaced, and you check the result. Nothing is stored on the server.",
    paste: "Paste a letter or a note here.", drop: "Or drop a file here", chooseFile: "Choose a file",
    formats: "Text, Word, CSV, Excel, JSON or HL7, up to {n} MB. It comes back in the same format.",
    encodingHint: "For text and CSV only. Japanese Excel usually saves Shift_JIS.",
    examine: "Anonymize", examining: "Reading…", table: "Replace with", tableFixed: "To change this, choose “Start afresh”.",
    roles: "Roles: [PATIENT], [DOCTOR1]", tags: "Tags: [NAME1], [DATE1]", surrogate: "Invented names", letters: "Letters: A, B Hospital", symbols: "Symbols: N1, O1",
    continues: "The next document continues the mapping, so the same people keep their tags. For another patient or another way of replacing, choose “Start afresh” first.",
    fileTooLarge: "A file may have {n} MB. Split it, or save it without its pictures.", unreadableFile: "The browser could not read the file. A folder cannot be dropped.",
    mapping: "Mapping", mappingHint: "The mapping says what replaced each identifier. It ends with this tab unless you save it.",
    noRows: "Mapping: empty", unsavedRows: "Mapping: {n} {n|entry|entries}, in this tab only", savedRows: "Mapping: {n} {n|entry|entries}, saved",
    save: "Save mapping", load: "Load mapping", afresh: "Start afresh", saveFirst: "Save the mapping first", saveHint: "The saved file holds the real names. Guard it as you do the records.",
    loseTitle: "Discard the mapping?", loseText: "Without it, the names cannot be put back into answers about what you have copied or downloaded.",
    mappingChanged: "The mapping was changed meanwhile. Try again.",
    readThrough: "Select a word that was missed, then click its label above.",
    shifted: "Dates are moved, and keep their intervals.",
    mayMiss: "Identifiers can be missed. Read the output before you pass it on.", moreBelow: "The document goes on below. Read it to the end.",
    copy: "Copy the result", download: "Download", toReveal: "Next: read the answer",
    copied: "Copied. Keep this tab open for the answer.", downloaded: "Downloaded. Keep this tab open for the answer.",
    noClipboard: "The browser did not allow copying. Try again, or download the result.",
    omitted: "Left out of the result, as it cannot be examined: {parts}", comma: ", ", unreadable: "{n} {n|record is|records are} left out as unreadable",
    revealTitle: "Read an answer with the names back", revealLead: "Paste what you got elsewhere. The result holds real names again, so do not send it back there.",
    pasteAnswer: "Paste the answer here.", appearsHere: "It appears here with the names back.",
    nothingToReveal: "The mapping is empty. Copy or download a document first, or load a saved mapping.",
    whose: "Some tags belong to several patients. Whose answer is this? Patient ID (- for pasted text):",
    restored: "Restored in {n} highlighted {n|place|places}.", unplaced: "Check these yourself", copyRevealed: "Copy with the names", copiedRevealed: "Copied, with the real names.",
    local: "Running on this computer. Nothing is sent elsewhere.", restarted: "nanashi was started again. Save the mapping, and open its new link.",
    usedTitle: "This link does not work any more", usedText: "It works once, in one browser. Run “nanashi open” again for a new one.",
  },
  ja: {
    steps: "手順", input: "文書を入れる", check: "確認してコピー", reveal: "回答を元に戻す",
    title: "文書を1件匿名化する", lead: "氏名や日付などの識別子を置き換え、その結果を確認します。サーバーには何も保存しません。",
    paste: "紹介状やカルテの文章をここに貼り付けてください。", drop: "ファイルはここにドロップ", chooseFile: "ファイルを選ぶ",
    formats: "テキスト、Word、CSV、Excel、JSON、HL7（{n} MB まで）。同じ形式で出力します。",
    encodingHint: "テキストと CSV のみ。Excel で保存した CSV は、多くの場合 Shift_JIS です。",
    examine: "匿名化する", examining: "検出中…", table: "置き換え方", tableFixed: "変更するには「新しく始める」を押してください。",
    roles: "役割：[患者]、[医師1]", tags: "タグ：[氏名1]、[日付1]", surrogate: "架空の名前", letters: "英字：Aさん、B病院", symbols: "記号：N1、O1",
    continues: "次の文書も同じ対応表を使い、同じ人には同じタグが付きます。別の患者の文書や、置き換え方を変えるときは、先に「新しく始める」を押してください。",
    fileTooLarge: "ファイルは {n} MB までです。分割するか、画像を除いて保存し直してください。", unreadableFile: "ファイルを読み取れませんでした。フォルダーはドロップできません。",
    mapping: "対応表", mappingHint: "対応表は、何を何に置き換えたかの記録です。保存しなければ、タブを閉じると消えます。",
    noRows: "対応表：なし", unsavedRows: "対応表：{n}件（このタブのみ）", savedRows: "対応表：{n}件（保存済み）",
    save: "対応表を保存", load: "対応表を開く", afresh: "新しく始める", saveFirst: "先に対応表を保存する", saveHint: "保存したファイルには実名が入っています。カルテと同じように管理してください。",
    loseTitle: "対応表を破棄しますか？", loseText: "破棄すると、コピーやダウンロードをした文書への回答を、実名に戻せなくなります。",
    mappingChanged: "処理中に対応表が変わりました。もう一度お試しください。",
    readThrough: "見落とされた語は、選択してから上のラベルを押します。",
    shifted: "日付は、間隔を保ったままずらしています。",
    mayMiss: "見落としがありえます。渡す前に出力を読んでください。", moreBelow: "下に続きがあります。最後まで確認してください。",
    copy: "結果をコピー", download: "ダウンロード", toReveal: "次へ：回答を元に戻す",
    copied: "コピーしました。回答を戻すまでタブを閉じないでください。", downloaded: "ダウンロードしました。回答を戻すまでタブを閉じないでください。",
    noClipboard: "ブラウザーがコピーを許可しませんでした。やり直すか、ダウンロードしてください。",
    omitted: "内容を検査できないため、出力から除きます：{parts}", comma: "、", unreadable: "読み込めない{n}件のレコードを出力から除きます",
    revealTitle: "回答を実名に戻して読む", revealLead: "AI などから得た回答を貼り付けてください。結果には実名が入るため、外部には送らないでください。",
    pasteAnswer: "回答をここに貼り付けてください。", appearsHere: "実名に戻した文章をここに表示します。",
    nothingToReveal: "対応表がまだありません。先に文書をコピーかダウンロードするか、保存した対応表を開いてください。",
    whose: "複数の患者に当てはまるタグがあります。どの患者への回答ですか？ 患者ID（貼り付けた文章なら -）：",
    restored: "色の付いた{n}か所を元に戻しました。", unplaced: "確認が必要な箇所", copyRevealed: "実名入りでコピー", copiedRevealed: "実名入りでコピーしました。",
    local: "このコンピューターの中だけで動いています。外部には何も送りません。", restarted: "nanashi が起動し直されました。対応表を保存してから、新しいリンクを開いてください。",
    usedTitle: "このリンクはもう使えません", usedText: "リンクは1つのブラウザーで1回だけ使えます。もう一度「nanashi open」を実行してください。",
  },
});

const reasons = ["unknown", "several-subjects", "several-originals", "doubtful", "date-not-in-mapping"] as const;

const reasonText = messages<(typeof reasons)[number]>({
  en: {
    unknown: "is not in the mapping, and stays as it is.", "several-subjects": "belongs to several patients, and stays as it is.",
    "several-originals": "replaced several different things, and stays as it is.", doubtful: "may be an ordinary word or number, and stays as it is.",
    "date-not-in-mapping": "was not in the document. It was moved back by as many days as the other dates.",
  },
  ja: {
    unknown: "は対応表にないため、そのままです。", "several-subjects": "は複数の患者に当てはまるため、そのままです。",
    "several-originals": "は元の語が複数あるため、そのままです。", doubtful: "は普通の語や数値かもしれないため、そのままです。",
    "date-not-in-mapping": "は文書になかった日付です。ほかの日付と同じ日数だけ戻しました。",
  },
});

export const whyUnplaced = (why: string): string => reasonText(reasons.find((each) => each === why) ?? "unknown");

const japaneseParts: Record<string, string> = {
  image: "画像", thumbnail: "縮小画像", drawing: "図形", chart: "グラフ", diagram: "図表", equation: "数式", macro: "マクロ", signature: "署名",
  link: "リンク", "link target": "リンク先", "linked file": "リンク先のファイル", "embedded object": "埋め込みオブジェクト", "embedded document": "埋め込み文書",
  attachment: "添付ファイル", "unreadable attachment": "読めない添付ファイル", "struck-out text": "取り消し線の文字", "unknown content": "不明な内容",
  "custom XML": "カスタム XML", pdf: "PDF",
};

export const omittedName = (kind: string): string => (language() === "ja" && japaneseParts[kind]) || kind;
