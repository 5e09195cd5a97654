import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Store, useStore } from "../lib/store";
import { t } from "../text";
import { Button } from "./button";
import { Form, Submit, type Values } from "./form";

interface Content {
  title: string;
  body: ComponentChildren;
  isWide?: boolean;
}

const shown = new Store<Content | undefined>(undefined);

/** There is one dialog at a time: a second takes the place of the first. */
export const openDialog = (content: Content) => shown.set(content);
export const closeDialog = () => shown.set(undefined);

export function Dialogs() {
  const content = useStore(shown);
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useLayoutEffect(() => {
    if (!content) return dialog.current?.close();
    if (!dialog.current?.open) dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>(".dialog-body :is(input, select, textarea, button)")?.focus();
  }, [content]);

  // The event comes late, when the next dialog may be open already.
  const onClose = () => dialog.current?.open || closeDialog();
  return (
    <dialog ref={dialog} class={content?.isWide ? "wide" : undefined} aria-labelledby={titleId} onClose={onClose}>
      {content && (
        <>
          <header>
            <h2 id={titleId}>{content.title}</h2>
            <Button icon="close" label={t.close} onClick={closeDialog} />
          </header>
          <div class="dialog-body" key={content.title}>
            {content.body}
          </div>
        </>
      )}
    </dialog>
  );
}

interface FormProps {
  action: string;
  isDangerous?: boolean;
  onSubmit: (values: Values) => Promise<unknown>;
}

/** Closes the dialog when `onSubmit` succeeds, unless that opened another. */
export function DialogForm({ action, isDangerous, onSubmit, children }: FormProps & { children: ComponentChildren }) {
  async function submit(values: Values) {
    const before = shown.get();
    await onSubmit(values);
    if (shown.get() === before) closeDialog();
  }
  return (
    <Form onSubmit={submit}>
      {children}
      <footer>
        <Button onClick={closeDialog}>{t.cancel}</Button>
        <Submit kind={isDangerous ? "danger" : "primary"}>{action}</Submit>
      </footer>
    </Form>
  );
}

export function openForm({ title, fields, ...form }: FormProps & { title: string; fields: ComponentChildren }): void {
  openDialog({ title, body: <DialogForm {...form}>{fields}</DialogForm> });
}

/** For what cannot be undone. */
export function askFirst({ text, ...form }: FormProps & { title: string; text: string }): void {
  openForm({ ...form, isDangerous: true, fields: <p>{text}</p> });
}

/** For a secret that the API gives once. */
export function showOnce(title: string, body: ComponentChildren): void {
  const framed = (
    <div class="stack">
      <p>{t.shownOnce}</p>
      {body}
      <footer>
        <Button kind="primary" onClick={closeDialog}>
          {t.done}
        </Button>
      </footer>
    </div>
  );
  openDialog({ title, body: framed });
}
