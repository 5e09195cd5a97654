import { useState } from "preact/hooks";
import { api } from "../api/client";
import { hasRole } from "../api/session";
import type { Link } from "../api/types";
import { navigate } from "../lib/address";
import { useRefresh } from "../lib/use-load";
import { usePages } from "../lib/use-pages";
import { useSettled } from "../lib/use-settled";
import { Composer } from "../link-form/composer";
import { t } from "../text";
import { Button } from "../ui/button";
import { useTitle } from "../ui/parts";
import { Empty, PagedList } from "../ui/states";
import { BulkBar } from "./bulk-bar";
import { Filters, useFilters } from "./filters";
import { keyOf } from "./link-name";
import { LinkRow } from "./link-row";
import { useSelection } from "./use-selection";

export function LinksPage() {
  useTitle(t.links);
  const filters = useFilters();
  const query = { ...filters, q: useSettled(filters.q, 60) };
  const list = usePages((cursor) => api.get("/v1/links", { query: { ...query, cursor } }), query);
  const selection = useSelection(list.data?.items ?? [], JSON.stringify(query));
  const [version, setVersion] = useState(0);
  useRefresh(list, !list.data?.isExtended && selection.links.length === 0);

  function reload() {
    setVersion((old) => old + 1);
    void list.reload();
  }

  // Rows change in place, so that a long list keeps its length. A link that is new to the list needs a reload.
  function onChanged(changed: Link[]) {
    const byKey = new Map(changed.map((link) => [keyOf(link), link]));
    const belongs = (link: Link) => (link.status === "deleted") === (query.status === "deleted");
    setVersion((old) => old + 1);
    list.update((page) => {
      if (page.items.filter((link) => byKey.has(keyOf(link))).length < changed.length) queueMicrotask(reload);
      return { ...page, items: page.items.map((link) => byKey.get(keyOf(link)) ?? link).filter(belongs) };
    });
  }

  return (
    <>
      <h1 class="unseen">{t.links}</h1>
      {hasRole("editor") && <Composer onCreated={reload} />}
      <Filters version={version} />
      <PagedList from={list} empty={<NoLinks isFiltered={Object.values({ ...query, sort: null }).some(Boolean)} />}>
        {(link) => (
          <LinkRow
            key={keyOf(link)}
            link={link}
            isSelected={selection.has(link)}
            onSelect={(isRange) => selection.toggle(link, isRange)}
            onChanged={onChanged}
          />
        )}
      </PagedList>
      {selection.links.length > 0 && <BulkBar selection={selection} onChanged={onChanged} />}
    </>
  );
}

function NoLinks({ isFiltered }: { isFiltered: boolean }) {
  if (!isFiltered) return <Empty title={t.noLinks} text={hasRole("editor") ? t.noLinksText : t.noLinksToView} />;
  return (
    <Empty title={t.noMatches} text={t.noMatchesText}>
      <Button onClick={() => navigate("/")}>{t.clearFilters}</Button>
    </Empty>
  );
}
