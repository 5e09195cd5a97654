import { useState } from "preact/hooks";
import { Problem } from "../api/problem";
import { copy } from "../lib/clipboard";
import { t } from "../text";
import { Button } from "./button";

export function CopyButton({ text, showsLabel = false }: { text: string; showsLabel?: boolean }) {
  const [isCopied, setCopied] = useState(false);

  async function onClick() {
    if (!(await copy(text))) throw new Problem(t.copyFailed);
    setCopied(true);
    setTimeout(() => setCopied(false), 2000);
  }

  const label = isCopied ? t.copied : t.copy;
  return (
    <Button icon={isCopied ? "check" : "copy"} label={label} onClick={onClick}>
      {showsLabel && label}
    </Button>
  );
}

/** Text that is meant to be pasted elsewhere. */
export function Copyable({ label, text }: { label: string; text: string }) {
  return (
    <figure class="copyable">
      <figcaption>{label}</figcaption>
      <div>
        <code>{text}</code>
        <CopyButton text={text} />
      </div>
    </figure>
  );
}
