// Getting files into the page, and results out of it.
import { ApiError, saveFile } from "../api/client";
import type { DocumentDraft, Source, Written } from "./DocumentDraft";
import { t } from "./messages";
import { tab, update } from "./tab";

/** The server's limit, checked here too so that a large file is refused at once. */
export const maxFileMB = 5;

const refusal = (message: string) => new ApiError(400, "page", message, [message]);

export async function sourceOf(file: File, encoding: string): Promise<Source> {
  if (file.size > maxFileMB << 20) throw refusal(t("fileTooLarge", { n: maxFileMB }));
  const content = await file.arrayBuffer().catch(() => null);
  if (!content) throw refusal(t("unreadableFile"));
  const bytes = new Uint8Array(content);
  return { file: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")), extension: /\.([a-z]+\.gz|[^.]+)$/i.exec(file.name)?.[1] ?? "", encoding };
}

/** Safari lets a page copy only during the click, so the clipboard is promised the text. */
export async function copyText(text: Promise<string>): Promise<void> {
  try {
    if (typeof ClipboardItem === "undefined") await navigator.clipboard.writeText(await text);
    else await navigator.clipboard.write([new ClipboardItem({ "text/plain": text.then((content) => new Blob([content], { type: "text/plain" })) })]);
  } catch {
    await text; // Its own failure says more.
    throw refusal(t("noClipboard"));
  }
}

/** The mapping grows only by what has left the page. */
const keep = ({ mapping, rows }: Written) => update({ mapping, rows });

export async function copy(draft: DocumentDraft): Promise<void> {
  const written = write(draft);
  await copyText(written.then(({ text }) => text));
  keep(await written);
}

/** The file gets a name of its own, since the original's may hold identifiers. */
export async function download(draft: DocumentDraft): Promise<void> {
  const written = await write(draft);
  saveFile(`anonymized.${draft.source.extension?.toLowerCase() || "txt"}`, new Blob([Uint8Array.from(atob(written.file), (char) => char.charCodeAt(0))]));
  keep(written);
}

async function write(draft: DocumentDraft): Promise<Written> {
  const { mapping, table } = tab;
  const written = await draft.write();
  if (tab.mapping !== mapping || tab.table !== table) throw refusal(t("mappingChanged"));
  return written;
}
