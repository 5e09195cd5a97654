import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { PageHeading } from "../ui/parts";

/** The frame of every view that comes before a workspace. */
export function Door({ title, text, children }: { title: string; text?: string; children?: ComponentChildren }) {
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => main.current?.querySelector("input")?.focus(), [title]);
  return (
    <main class="door stack" ref={main}>
      <span class="wordmark">curto</span>
      <PageHeading title={title} text={text} />
      {children}
    </main>
  );
}
