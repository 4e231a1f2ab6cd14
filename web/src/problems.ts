/** Japanese for the server's fault codes. {message} keeps the English where it names a line, column or limit. */
export const japaneseProblems: Record<string, string> = {
  offline: "サーバーに接続できません。",
};
