/** Japanese for the faults of mappings and of the page for one document. */
export const japaneseDocumentProblems: Record<string, string> = {
  "bad-known": "既知の値には、氏名・ID・電話などの識別子のラベルを指定してください。",
  "bad-mapping": "対応表を読み込めません。Excel などで保存し直していないものを使ってください。（{message}）",
  "document-too-long": "文書が長すぎます。10万文字・5,000セルまでに分けるか、プロジェクトかコマンドで処理してください。",
  "empty-document": "文書に文字がありません。",
  "file-too-large": "ファイルが大きすぎます。分割するか、画像を除いて保存し直してください。（{message}）",
  "mapping-not-continued": "この対応表の続きとしては処理できません。新しく始めてください。（{message}）",
  "mapping-too-large": "対応表が大きすぎます。新しく始めるか、コマンドで処理してください。（{message}）",
  "not-a-mapping": "nanashi が保存した対応表ではありません。",
  "person-elsewhere": "同じ行に出てくる人にしか付け替えられません。元に戻してください。",
  "reveal-forbidden": "仮名加工情報などの対応表は、本人を識別するために使えません。",
  "secret-as-document": "これは対応表か鍵ファイルです。対応表には「対応表を開く」を使ってください。",
  "subject-not-in-mapping": "その患者IDは対応表にないか、1人に決まりません。",
  unwritable: "元の形式で出力できません。個別に指定した置換を見直してください。（{message}）",
};
