import { useEffect } from "preact/hooks";
import type { Page } from "../api/types";
import { type Loading, useLoad } from "./use-load";

export interface Pages<Item> extends Loading<Page<Item> & { isExtended?: boolean }> {
  loadMore(): Promise<void>;
}

/** A list that is read a page at a time. A reload goes back to the first page. */
export function usePages<Item>(load: (cursor?: string) => Promise<Page<Item>>, inputs?: unknown): Pages<Item> {
  const list: Omit<Pages<Item>, "loadMore"> = useLoad(() => load(), inputs);

  async function loadMore() {
    const cursor = list.data?.next_cursor;
    if (!cursor) return;
    const next = await load(cursor);
    list.update((shown) =>
      shown.next_cursor === cursor ? { ...next, items: [...shown.items, ...next.items], isExtended: true } : shown,
    );
  }

  // A page may be empty without being the last. If this fails, the button that does the same is still there.
  const isSearching = !list.isStale && list.data?.items.length === 0;
  useEffect(() => void (isSearching && loadMore().catch(() => {})), [isSearching, list.data?.next_cursor]);

  return { ...list, loadMore };
}
