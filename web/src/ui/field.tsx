import type { ComponentChildren, ComponentProps, InputHTMLAttributes } from "preact";
import { useId } from "preact/hooks";
import { useFieldError } from "./form";

export interface FieldProps {
  /** As the API calls it, so that its errors find the field. */
  name: string;
  label: string;
  hidesLabel?: boolean;
  hint?: ComponentChildren;
  /** One that was found before the form was sent. */
  error?: string;
}

interface ControlProps {
  id: string;
  name: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

/** A label, a control, and below it the error or else the hint. */
export function Field(props: FieldProps & { children: (control: ControlProps) => ComponentChildren }) {
  const { name, label, hidesLabel, hint, children } = props;
  const id = useId();
  const error = useFieldError(name) ?? props.error;
  return (
    <div class="field">
      <label for={id} class={hidesLabel ? "unseen" : undefined}>
        {label}
      </label>
      {children({ id, name, "aria-invalid": Boolean(error), "aria-describedby": `${id}-note` })}
      <p id={`${id}-note`} class={error ? "error-text" : "hint"} aria-live="polite">
        {error ?? hint}
      </p>
    </div>
  );
}

type InputProps = Omit<InputHTMLAttributes<HTMLInputElement>, keyof FieldProps | "role">;

export function TextField(props: FieldProps & InputProps & { onText?: (text: string) => void }) {
  const { name, label, hidesLabel, hint, error, onText, ...input } = props;
  return (
    <Field {...{ name, label, hidesLabel, hint, error }}>
      {(control) => (
        <input autocomplete="off" {...input} {...control} onInput={(event) => onText?.(event.currentTarget.value)} />
      )}
    </Field>
  );
}

/** Its label stands inside it, until something is typed. */
export function SearchField(props: ComponentProps<typeof TextField>) {
  return <TextField type="search" hidesLabel placeholder={props.label} {...props} />;
}

/** For a TextField that takes a URL. The type `url` would refuse one without a scheme, which the API accepts. */
export const URL_INPUT = { inputMode: "url", spellcheck: false, autocapitalize: "off" } as const;

interface CheckProps {
  label: string;
  name?: string;
  checked?: boolean;
  defaultChecked?: boolean;
  onToggle?: (isChecked: boolean) => void;
}

export function Check({ label, onToggle, ...input }: CheckProps) {
  return (
    <label class="check">
      <input type="checkbox" {...input} onChange={(event) => onToggle?.(event.currentTarget.checked)} />
      {label}
    </label>
  );
}
