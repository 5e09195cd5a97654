import type { ComponentChildren } from "preact";
import { navigate, ROOT } from "../lib/address";

interface Props {
  /** A path below /admin. */
  to: string;
  class?: string;
  isCurrent?: boolean;
  children: ComponentChildren;
}

export function Anchor({ to, isCurrent, ...rest }: Props) {
  function onClick(event: MouseEvent) {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(to);
  }
  return <a {...rest} href={ROOT + to} aria-current={isCurrent ? "page" : undefined} onClick={onClick} />;
}
