import { language } from "./i18n";

export const Brand = () => <span class="brand"><img src="icon.svg" alt="" width="22" height="22" />nanashi</span>;

/** Names the other language in that language, so that someone who needs it can read it. */
export function LanguageButton({ onClick }: { onClick: () => void }) {
  const japanese = language() === "ja";
  return <button type="button" name="language" class="quiet" lang={japanese ? "en" : "ja"} onClick={onClick}>{japanese ? "English" : "日本語"}</button>;
}
