import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../ui/icon";
import { Menu, type MenuItem } from "../ui/menu";

interface RowProps {
  title: string;
  badges?: ComponentChildren;
  /** Those that are given are joined into the second line. */
  facts?: (string | false | null | undefined)[];
  actions?: ComponentChildren;
  menu?: (MenuItem | false)[];
  children?: ComponentChildren;
}

export function Row({ title, badges, facts = [], actions, menu = [], children }: RowProps) {
  return (
    <li class="row">
      <div class="row-text">
        <div class="line">
          <bdi class="clip strong">{title}</bdi>
          {badges}
        </div>
        <p class="facts clamp">
          {facts.filter(Boolean).map((fact, index) => [index > 0 && " · ", <bdi key={fact}>{fact}</bdi>])}
        </p>
      </div>
      <div class="line">
        {actions}
        {menu.some(Boolean) && <Menu items={menu} />}
      </div>
      {children && <div class="row-body">{children}</div>}
    </li>
  );
}

/** An item that unfolds. What is inside is made, and loads its data, only then. */
export function Disclosure({ summary, children }: { summary: ComponentChildren; children: ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <li>
      <details class="disclosure" onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          {summary}
          <Icon name="chevron" />
        </summary>
        {isOpen && <div class="stack">{children}</div>}
      </details>
    </li>
  );
}
