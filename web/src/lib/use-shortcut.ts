import { useLayoutEffect } from "preact/hooks";

const TAKES_KEYS = "input:not([type=checkbox]), textarea, select, dialog *";

/** Acts on a key such as `/` or `mod+z`, where mod is Ctrl or Command, unless the user is typing or in a dialog. */
export function useShortcut(shortcut: string, act: () => void): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const pressed = (event.ctrlKey || event.metaKey ? "mod+" : "") + event.key;
      if (pressed !== shortcut || (event.target as Element).matches(TAKES_KEYS)) return;
      event.preventDefault();
      act();
    };
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, [shortcut, act]);
}
