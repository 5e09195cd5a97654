import { useRef } from "preact/hooks";
import { someTags, usableDomains } from "../api/lists";
import { changeQuery, oneOf, useAddress } from "../lib/address";
import { useLoad } from "../lib/use-load";
import { useShortcut } from "../lib/use-shortcut";
import { statusNames, t } from "../text";
import { Check } from "../ui/field";
import { Icon } from "../ui/icon";
import { named, Select } from "../ui/select";

const STATUSES = ["active", "disabled", "expired", "taken_down", "deleted"] as const;
const SORTS = ["newest", "oldest", "clicks"] as const;

/** Filters live in the address, under the API's own names. */
export function useFilters() {
  const { q, tag, domain, status, mine, sort } = useAddress().query;
  return { q, tag, domain, status: oneOf(STATUSES, status), mine: Boolean(mine), sort: oneOf(SORTS, sort) };
}

/** `version` changes when the workspace's tags may have. */
export function Filters({ version }: { version: number }) {
  const { q = "", tag = "", domain = "", status = "", mine, sort = "newest" } = useFilters();
  const tags = useLoad(someTags, version).data ?? [];
  const domains = useLoad(usableDomains).data?.map(({ name }) => name) ?? [];
  const search = useRef<HTMLInputElement>(null);
  useShortcut("/", () => search.current?.focus());

  // A search is one step back, however many keys it took.
  const onSearch = (text: string) => changeQuery({ q: text }, { replace: Boolean(q) });
  return (
    <search class="filters">
      <div class="search">
        <Icon name="search" />
        <input
          ref={search}
          type="search"
          aria-label={t.searchLinks}
          placeholder={t.searchLinks}
          value={q}
          onInput={(event) => onSearch(event.currentTarget.value)}
        />
        <kbd class="wide-only">/</kbd>
      </div>
      <Select
        aria-label={t.status}
        value={status}
        choices={[["", t.anyStatus], ...named(STATUSES, statusNames)]}
        onPick={(status) => changeQuery({ status })}
      />
      {(tags.length > 0 || tag) && <NameFilter name="tag" all={t.anyTag} names={tags} value={tag} />}
      {(domains.length > 1 || domain) && <NameFilter name="domain" all={t.anyDomain} names={domains} value={domain} />}
      <Select
        aria-label={t.sortBy}
        value={sort}
        choices={named(SORTS, { newest: t.newest, oldest: t.oldest, clicks: t.mostClicks })}
        onPick={(sort) => changeQuery({ sort: sort !== "newest" && sort })}
      />
      <Check label={t.onlyMine} checked={mine} onToggle={(mine) => changeQuery({ mine })} />
    </search>
  );
}

function NameFilter({
  name,
  all,
  names,
  value,
}: {
  name: "tag" | "domain";
  all: string;
  names: string[];
  value: string;
}) {
  const choices = [...new Set(["", ...names, value])].map((choice) => [choice, choice || all] as const);
  return (
    <Select aria-label={t[name]} value={value} choices={choices} onPick={(picked) => changeQuery({ [name]: picked })} />
  );
}
