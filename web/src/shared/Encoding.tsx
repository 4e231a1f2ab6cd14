import { Field, Select } from "./Form";
import { messages } from "./i18n";

const t = messages({ en: { encoding: "Encoding" }, ja: { encoding: "文字コード" } });

const encodings = new Map([
  ["utf-8", "UTF-8"], ["cp932", "Shift_JIS (CP932)"], ["euc-jp", "EUC-JP"], ["iso-2022-jp", "ISO-2022-JP"],
  ["utf-16le", "UTF-16 LE"], ["utf-16be", "UTF-16 BE"], ["windows-1252", "Windows-1252"],
]);

export function EncodingField({ value, set }: { value: string; set: (encoding: string) => void }) {
  return (
    <Field label={t("encoding")}>
      <Select name="encoding" label={t("encoding")} value={value} options={[...encodings.keys()]} text={(encoding) => encodings.get(encoding) ?? encoding} set={set} />
    </Field>
  );
}
