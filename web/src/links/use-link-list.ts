import { useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Link } from "../api/types";
import { usePages } from "../lib/use-pages";
import { useSettled } from "../lib/use-settled";
import { useFilters } from "./filters";
import { keyOf } from "./link-name";

const TYPING_PAUSE = 50;

/** The links that the address's filters pick. `version` counts the changes that were made here. */
export function useLinkList() {
  const filters = useFilters();
  const query = { ...filters, q: useSettled(filters.q, TYPING_PAUSE) };
  const list = usePages((cursor) => api.get("/v1/links", { query: { ...query, cursor } }), query);
  const [version, setVersion] = useState(0);
  // An undo comes long after the render that offered it.
  const latest = useRef({ query, list });
  latest.current = { query, list };

  function onCreated() {
    setVersion((old) => old + 1);
    void list.reload();
  }

  // Rows change in place, so that a long list keeps its length. Only a link that is new to it needs a reload.
  function onChanged(changed: Link[]) {
    const { query, list } = latest.current;
    const byKey = new Map(changed.map((link) => [keyOf(link), link]));
    if (list.data?.items.filter((link) => byKey.has(keyOf(link))).length !== changed.length) return onCreated();
    const belongs = (link: Link) => (link.status === "deleted") === (query.status === "deleted");
    setVersion((old) => old + 1);
    list.update((page) => ({
      ...page,
      items: page.items.map((link) => byKey.get(keyOf(link)) ?? link).filter(belongs),
    }));
  }

  return { query, list, version, onCreated, onChanged };
}
