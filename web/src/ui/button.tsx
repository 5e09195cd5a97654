import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Icon, type IconName } from "./icon";
import { attempt } from "./toasts";

interface Props {
  /** While a promise is pending, further clicks do nothing. If it fails, a toast says why. */
  onClick: () => unknown;
  kind?: "primary" | "quiet" | "danger";
  icon?: IconName;
  /** The name of a button that shows only an icon. */
  label?: string;
  children?: ComponentChildren;
}

export function Button({ onClick, kind, icon, label, children }: Props) {
  const [isBusy, setBusy] = useState(false);

  async function act() {
    if (isBusy) return;
    setBusy(true);
    await attempt(onClick);
    setBusy(false);
  }

  const look = children ? (kind ?? "") : "quiet square";
  return (
    <button type="button" class={`button ${look}`} aria-label={label} title={label} aria-busy={isBusy} onClick={act}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function AddButton(props: Pick<Props, "onClick" | "children">) {
  return <Button kind="primary" icon="plus" {...props} />;
}
