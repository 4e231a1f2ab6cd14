import { Field, Select } from "./Form";
import { messages } from "./i18n";

const t = messages({ en: { encoding: "Encoding" }, ja: { encoding: "文字コード" } });

const encodings = new Map([
  ["utf-8", "UTF-8"], ["cp932", "Shift_JIS (CP932)"], ["euc-jp", "EUC-JP"], ["iso-2022-jp", "ISO-2022-JP"],
  ["utf-16le", "UTF-16 LE"], ["utf-16be", "UTF-16 BE"], ["windows-1252", "Windows-1252"],
]);

export const encodingName = (encoding: string) => encodings.get(encoding) ?? encoding;

export function EncodingField({ name = "encoding", label = t("encoding"), hint, value, set }: { name?: string; label?: string; hint?: string; value: string; set: (encoding: string) => void }) {
  return (
    <Field label={label} hint={hint}>
      <Select name={name} label={label} value={value} options={[...encodings.keys()]} text={encodingName} set={set} />
    </Field>
  );
}
