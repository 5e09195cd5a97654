import { hasRole } from "../api/session";
import { navigate } from "../lib/address";
import { useRefresh } from "../lib/use-load";
import { Composer } from "../link-form/composer";
import { t } from "../text";
import { Button } from "../ui/button";
import { useTitle } from "../ui/parts";
import { Empty, PagedList } from "../ui/states";
import { BulkBar } from "./bulk-bar";
import { Filters } from "./filters";
import { keyOf } from "./link-name";
import { LinkRow } from "./link-row";
import { useLinkList } from "./use-link-list";
import { useRowKeys } from "./use-row-keys";
import { useSelection } from "./use-selection";

export function LinksPage() {
  useTitle(t.links);
  const { query, list, version, onCreated, onChanged } = useLinkList();
  const selection = useSelection(list.data?.items ?? [], JSON.stringify(query));
  useRefresh(list, !list.data?.isExtended && selection.links.length === 0);
  useRowKeys();

  return (
    <>
      <h1 class="unseen">{t.links}</h1>
      {hasRole("editor") && <Composer onCreated={onCreated} />}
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
