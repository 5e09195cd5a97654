import { api } from "../api/client";
import { usableDomains } from "../api/lists";
import { useLoad } from "../lib/use-load";
import { useSettled } from "../lib/use-settled";
import { t } from "../text";
import { TextField } from "../ui/field";
import { SelectField } from "../ui/select";
import type { DraftProps } from "./draft";

export function AddressFields({ draft, change, link }: DraftProps) {
  const domains = useLoad(usableDomains).data ?? [];
  const names = [...new Set([...domains.map(({ name }) => name), draft.domain].filter(Boolean))];
  const verdict = useAliasCheck(draft.alias.trim() === link?.code ? "" : draft.alias.trim(), draft.domain);

  return (
    <div class="columns">
      <SelectField
        name="domain"
        label={t.domain}
        choices={names.map((name) => [name, name])}
        value={draft.domain || (names[0] ?? "")}
        onPick={(domain) => change({ domain })}
      />
      <TextField
        name="custom_alias"
        label={t.alias}
        dir="auto"
        spellcheck={false}
        autocapitalize="off"
        value={draft.alias}
        onText={(alias) => change({ alias })}
        error={verdict?.reason ?? undefined}
        hint={verdict?.available ? <span class="good-text">{t.aliasFree}</span> : link ? t.renameHint : t.aliasHint}
      />
    </div>
  );
}

function useAliasCheck(typed: string, domain: string) {
  const alias = useSettled(typed);
  const check = useLoad(
    async () => (alias ? api.get("/v1/alias-check", { query: { alias, domain } }) : undefined),
    [alias, domain],
  );
  return alias === typed && !check.isStale ? check.data : undefined;
}
