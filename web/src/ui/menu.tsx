import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";
import { t } from "../text";
import { Icon } from "./icon";
import { attempt } from "./toasts";

export interface MenuItem {
  label: string;
  act: () => unknown;
  isDangerous?: boolean;
  isCurrent?: boolean;
}

interface Props {
  items: (MenuItem | false)[];
  label?: string;
  /** What its button shows in place of three dots. */
  children?: ComponentChildren;
}

const GAP = 6;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

export function Menu({ items, label = t.moreActions, children }: Props) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);

  function open(event: Event) {
    const menu = list.current;
    if (!menu || !button.current || menu.matches(":popover-open")) return;
    event.preventDefault();
    button.current.focus();
    menu.showPopover();
    place(menu, button.current.getBoundingClientRect());
    menu.querySelector("button")?.focus();
  }

  function choose(item: MenuItem) {
    list.current?.hidePopover();
    void attempt(item.act);
  }

  function move(event: KeyboardEvent) {
    if (event.key === "Tab") list.current?.hidePopover();
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const buttons = [...(list.current?.querySelectorAll("button") ?? [])];
    buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + step) % buttons.length)?.focus();
  }

  const look = children ? { class: "button quiet" } : { class: "button quiet square", "aria-label": label };
  return (
    <>
      <button type="button" {...look} ref={button} aria-haspopup="menu" popovertarget={id} onClick={open}>
        {children ?? <Icon name="more" />}
      </button>
      <div id={id} ref={list} class="menu" popover="auto" role="menu" aria-label={label} onKeyDown={move}>
        {items.map(
          (item) =>
            item && (
              <button
                type="button"
                role="menuitem"
                class={item.isDangerous ? "dangerous" : undefined}
                onClick={() => choose(item)}
              >
                <bdi class="clip">{item.label}</bdi>
                {item.isCurrent && <Icon name="check" />}
              </button>
            ),
        )}
      </div>
    </>
  );
}

// Below the button where there is room, and towards the middle of the window.
function place(menu: HTMLElement, button: DOMRect): void {
  const { offsetWidth: width, offsetHeight: height } = menu;
  const left = button.left < innerWidth / 2 ? button.left : button.right - width;
  const top = button.bottom + GAP + height < innerHeight ? button.bottom + GAP : button.top - GAP - height;
  menu.style.left = `${scrollX + Math.max(GAP, Math.min(left, innerWidth - width - GAP))}px`;
  menu.style.top = `${scrollY + Math.max(GAP, top)}px`;
}
