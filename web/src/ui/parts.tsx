import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { formatRecent, formatTime } from "../lib/format";

interface HeadingProps {
  title: string;
  text?: string;
  /** Controls that stand beside the title. */
  actions?: ComponentChildren;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · curto`;
  }, [title]);
}

export function PageHeading({ title, text, actions }: HeadingProps) {
  useTitle(title);
  return (
    <header class="heading">
      <div>
        <h1>{title}</h1>
        {text && <p>{text}</p>}
      </div>
      {actions}
    </header>
  );
}

export function Section({ title, text, actions, children }: HeadingProps & { children?: ComponentChildren }) {
  return (
    <section class="section" aria-label={title}>
      <header class="heading">
        <div>
          <h2>{title}</h2>
          {text && <p>{text}</p>}
        </div>
        {actions}
      </header>
      {children}
    </section>
  );
}

export type Tone = "good" | "warn" | "bad" | "plain";

export function Badge({ tone = "plain", children }: { tone?: Tone; children: string }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={formatTime(at)}>
      {formatRecent(at)}
    </time>
  );
}
