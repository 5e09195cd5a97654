import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Link } from "../api/types";
import { keyOf } from "./link-name";

/** Which of the shown links are ticked. It empties when `scope` changes. */
export function useSelection(links: Link[], scope: string) {
  const [keys, setKeys] = useState<ReadonlySet<string>>(new Set());
  const last = useRef(0);
  const clear = () => setKeys(new Set());
  useLayoutEffect(clear, [scope]);

  const has = (link: Link) => keys.has(keyOf(link));

  function toggle(link: Link, isRange: boolean) {
    const index = links.indexOf(link);
    const other = isRange ? last.current : index;
    last.current = index;
    const next = new Set(keys);
    for (const each of links.slice(Math.min(index, other), Math.max(index, other) + 1)) {
      next[has(link) ? "delete" : "add"](keyOf(each));
    }
    setKeys(next);
  }

  return { links: links.filter(has), has, toggle, clear, selectAll: () => setKeys(new Set(links.map(keyOf))) };
}

export type Selection = ReturnType<typeof useSelection>;
