import type { ComponentType } from "preact";
import { Problem } from "../api/problem";
import { useLoad } from "../lib/use-load";
import { t } from "../text";
import { Loaded } from "./states";

/** A component whose code is fetched when it is first shown, or earlier by its `preload`. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  let Ready: ComponentType<Props> | undefined;

  async function fetchCode() {
    Ready = await load().catch(() => {
      throw new Problem(t.codeMissing);
    });
    return Ready;
  }

  function Lazy(props: Props) {
    const code = useLoad(fetchCode);
    if (Ready) return <Ready {...props} />;
    // A browser does not ask twice for a module, and after an upgrade its name has changed.
    return <Loaded from={{ ...code, reload: async () => location.reload() }}>{() => null}</Loaded>;
  }

  // A failure is told when the component is shown.
  return Object.assign(Lazy, { preload: () => void fetchCode().catch(() => {}) });
}
