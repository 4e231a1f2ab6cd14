import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useAction } from "./hooks";
import { messages } from "./i18n";
import { ErrorNotice } from "./Page";

const t = messages({
  en: { cancel: "Cancel", passwordHint: "At least {n} characters.", again: "The same again", differs: "The two passwords differ." },
  ja: { cancel: "キャンセル", passwordHint: "{n}文字以上にしてください。", again: "確認のためもう一度", differs: "2つのパスワードが一致しません。" },
});

const shortestPassword = 12;

export function Field(props: { label: string; hint?: string; children: ComponentChildren }) {
  return (
    <label class="form-field">
      <span>{props.label}</span>
      {props.children}
      {props.hint && <small>{props.hint}</small>}
    </label>
  );
}

type TextProps = { label: string; hint?: string; value: string; set: (value: string) => void; type?: "password" } & Pick<InputHTMLAttributes, "name" | "autocomplete" | "autofocus">;

export function TextField({ label, hint, set, type, ...input }: TextProps) {
  return (
    <Field label={label} hint={hint}>
      <input required type={type} autocomplete="off" {...input} onInput={(event) => set(event.currentTarget.value)} />
    </Field>
  );
}

/** Asks twice, since a slip would lock the user out. */
export function NewPassword(props: { label: string; value: string; set: (value: string) => void }) {
  const again = useRef<HTMLInputElement>(null);
  const compare = () => again.current?.setCustomValidity(again.current.value === props.value ? "" : t("differs"));
  useLayoutEffect(compare);
  return (
    <>
      <TextField {...props} name="password" type="password" autocomplete="new-password" hint={t("passwordHint", { n: shortestPassword })} />
      <Field label={t("again")}>
        <input ref={again} name="again" type="password" required autocomplete="new-password" onInput={compare} />
      </Field>
    </>
  );
}

interface SelectProps<T> {
  name: string;
  label: string;
  value: T;
  options: readonly T[];
  text: (option: T) => string;
  set: (option: T) => void;
  /** Set where a choice starts something, such as a dialog. */
  acts?: boolean;
}

/** For a select whose choice starts something. Closed, it would choose each option that the arrow keys pass. */
export function openOnArrows(event: KeyboardEvent): void {
  const select = event.currentTarget as HTMLSelectElement;
  if (!event.key.startsWith("Arrow") || event.altKey || !("showPicker" in select)) return;
  event.preventDefault();
  select.showPicker();
}

export function Select<T extends string>({ name, label, value, options, text, set, acts }: SelectProps<T>) {
  return (
    <select name={name} aria-label={label} value={value} onKeyDown={acts ? openOnArrows : undefined} onChange={(event) => set(event.currentTarget.value as T)}>
      {options.map((option) => <option key={option} value={option}>{text(option)}</option>)}
    </select>
  );
}

export function FileButton(props: { accept?: string; multiple?: boolean; disabled?: boolean; take: (files: File[]) => void; children: string }) {
  const input = useRef<HTMLInputElement>(null);
  const picked = (element: HTMLInputElement) => {
    const files = [...(element.files ?? [])];
    element.value = ""; // Else picking the same file again is no change.
    if (files.length) props.take(files);
  };
  return (
    <>
      <button type="button" disabled={props.disabled} onClick={() => input.current?.click()}>{props.children}</button>
      <input ref={input} type="file" hidden accept={props.accept} multiple={props.multiple} onChange={(event) => picked(event.currentTarget)} />
    </>
  );
}

interface DialogProps {
  title: string;
  /** The text of the button that submits. */
  verb: string;
  /** The text of the button that closes, where "Cancel" would be unclear. */
  cancel?: string;
  danger?: boolean;
  /** Set while what the user is to agree to is not shown yet. */
  waiting?: boolean;
  submit: () => Promise<unknown>;
  close: () => void;
  children: ComponentChildren;
}

/** A modal form. It closes when its work succeeds, and shows the failure otherwise. */
export function Dialog({ title, verb, cancel, danger, waiting, submit, close, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="form-dialog" aria-label={title} onClose={close}>
      <form class="stack" onSubmit={action.submit(() => submit().then(() => dialog.current?.close()))}>
        <h2>{title}</h2>
        {children}
        <ErrorNotice error={action.error} />
        <div class="row end">
          <button type="button" name="cancel" onClick={() => dialog.current?.close()}>{cancel ?? t("cancel")}</button>
          <button type="submit" class={danger ? "primary danger" : "primary"} disabled={action.busy || waiting}>{verb}</button>
        </div>
      </form>
    </dialog>
  );
}
