import { useEffect, useRef } from "preact/hooks";
import { toProblem } from "../api/problem";
import { Store, useStore } from "../lib/store";
import { useShortcut } from "../lib/use-shortcut";
import { t } from "../text";
import { Icon } from "./icon";

interface Toast {
  text: string;
  isError?: boolean;
  undo?: () => Promise<unknown>;
}

const shown = new Store<Toast | undefined>(undefined);

export const toast = (text: string, undo?: Toast["undo"]) => shown.set({ text, undo });
export const dismissToast = () => shown.set(undefined);

/** Runs an action that has no form to show its failure in. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    shown.set({ text: toProblem(error).message, isError: true });
  }
}

export function Toasts() {
  const latest = useStore(shown);
  const region = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!latest) return;
    const expire = () => region.current?.matches(":hover, :focus-within") || dismissToast();
    const timer = setInterval(expire, latest.undo || latest.isError ? 12_000 : 4000);
    return () => clearInterval(timer);
  }, [latest]);

  return (
    <div class="toasts" role="status" ref={region}>
      {latest && (
        <div class={latest.isError ? "toast error" : "toast"}>
          <span>{latest.text}</span>
          {latest.undo && <Undo undo={latest.undo} />}
          <button type="button" aria-label={t.close} onClick={dismissToast}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}

function Undo({ undo }: Required<Pick<Toast, "undo">>) {
  function act() {
    dismissToast();
    void attempt(undo);
  }
  useShortcut("mod+z", act);
  return (
    <button type="button" aria-keyshortcuts="Control+Z Meta+Z" onClick={act}>
      {t.undo}
    </button>
  );
}
