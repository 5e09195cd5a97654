import { useState } from "preact/hooks";
import { Field, type FieldProps } from "./field";

export type Choices<Value> = readonly (readonly [value: Value, label: string])[];

interface Props<Value> {
  choices: Choices<Value>;
  value: Value;
  onPick?: (value: Value) => void;
}

/** Values, each with its name from a table of texts. */
export function named<Value extends string>(values: readonly Value[], names: Record<Value, string>): Choices<Value> {
  return values.map((value) => [value, names[value]]);
}

export function Select<Value extends string | number>(props: Props<Value> & { "aria-label"?: string }) {
  const { choices, onPick, ...select } = props;
  function pick(index: number) {
    const choice = choices[index];
    if (choice) onPick?.(choice[0]);
  }
  return (
    <select {...select} onChange={(event) => pick(event.currentTarget.selectedIndex)}>
      {choices.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

/** Without `onPick`, `value` is only where it starts. */
export function SelectField<Value extends string | number>(props: FieldProps & Props<Value>) {
  const { choices, value, onPick, ...field } = props;
  const [picked, setPicked] = useState(value);
  return (
    <Field {...field}>
      {(control) => (
        <Select {...control} choices={choices} value={onPick ? value : picked} onPick={onPick ?? setPicked} />
      )}
    </Field>
  );
}
