import { type ComponentChildren, createContext, type TargetedSubmitEvent } from "preact";
import { useContext, useState } from "preact/hooks";
import { toProblem } from "../api/problem";

/** By field name. A field that is not in the form reads as undefined. */
export type Values = Record<string, string | undefined>;

interface FormState {
  isBusy?: boolean;
  /** Without a field, it is about the whole form. */
  error?: { message: string; field?: string };
}

const FormContext = createContext<FormState>({});

export function useFieldError(name?: string): string | undefined {
  const { error } = useContext(FormContext);
  return error?.field === name ? error?.message : undefined;
}

interface Props {
  /** If it fails, the error stands at the field that the API names, and all that was typed stays. */
  onSubmit: (values: Values, form: HTMLFormElement) => Promise<unknown>;
  class?: string;
  children: ComponentChildren;
}

export function Form({ onSubmit, class: look = "stack", children }: Props) {
  const [state, setState] = useState<FormState>({});

  async function submit(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    if (state.isBusy) return;
    const form = event.currentTarget;
    setState({ isBusy: true });
    try {
      await onSubmit(Object.fromEntries(new FormData(form)) as Values, form);
      setState({});
    } catch (error) {
      const { message, field = "" } = toProblem(error);
      const control = findControl(form, field);
      setState({ error: { message, field: control?.name } });
      control?.focus();
    }
  }

  function clearCorrected({ target }: Event) {
    if (state.error && state.error.field === (target as HTMLInputElement).name) setState({});
  }

  return (
    <form class={look} onSubmit={submit} onInput={clearCorrected}>
      <FormContext.Provider value={state}>{children}</FormContext.Provider>
      {state.error && !state.error.field && (
        <p class="error-text" role="alert">
          {state.error.message}
        </p>
      )}
    </form>
  );
}

// An error about tags[2] belongs to the field tags.
function findControl(form: HTMLFormElement, field: string) {
  const controls = form.querySelectorAll<HTMLInputElement>("[name]:not([type=checkbox])");
  return [...controls].find(({ name }) => name === field.replace(/\[\d+]$/, ""));
}

export function Submit({ kind = "primary", children }: { kind?: "primary" | "danger" | "plain"; children: string }) {
  return (
    <button type="submit" class={`button ${kind}`} aria-busy={useContext(FormContext).isBusy}>
      {children}
    </button>
  );
}
