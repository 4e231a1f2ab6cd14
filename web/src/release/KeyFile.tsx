import { Field } from "../shared/Form";
import { t } from "./messages";

/** A key file is one short line, so more than this would only be somebody's data sent by mistake. */
const mostKeyBytes = 2048;

/** The text of a key file. An empty file gives a space, which the server refuses, and not "no key". */
export const keyText = async (file?: File): Promise<string> => (await file?.slice(0, mostKeyBytes).text()) || " ";

export function KeyFile({ set }: { set: (file?: File) => void }) {
  return <Field label={t("keyFile")}><input type="file" name="key-file" required onChange={(event) => set(event.currentTarget.files?.[0])} /></Field>;
}
