import { t } from "../text";
import { TextField } from "../ui/field";

export function CurrentPassword({ name = "password", label = t.password }) {
  return <TextField name={name} label={label} type="password" autocomplete="current-password" required />;
}

export function NewPassword({ label }: { label: string }) {
  return (
    <TextField
      name="password"
      label={label}
      hint={t.passwordHint}
      type="password"
      autocomplete="new-password"
      required
    />
  );
}

export function OneTimeCode() {
  return <TextField name="code" label={t.code} autocomplete="one-time-code" required />;
}
