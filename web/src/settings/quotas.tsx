import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { t } from "../text";
import { openForm } from "../ui/dialog";
import { TextField } from "../ui/field";

export const QUOTAS: [keyof Schemas["Quotas"], string][] = [
  ["links", t.links],
  ["creates_per_minute", t.createsPerMinute],
  ["domains", t.domains],
  ["members", t.members],
  ["keys", t.apiKeys],
  ["webhooks", t.webhooks],
];

export function openQuotas({ id, quotas }: Schemas["WorkspaceSummary"], onSaved: () => unknown): void {
  openForm({
    title: t.quotas,
    action: t.save,
    fields: (
      <div class="columns narrow">
        {QUOTAS.map(([kind, label]) => (
          <TextField
            key={kind}
            name={kind}
            label={label}
            type="number"
            min={0}
            placeholder={t.noLimit}
            defaultValue={`${quotas[kind] ?? ""}`}
          />
        ))}
      </div>
    ),
    async onSubmit(values) {
      const body = Object.fromEntries(QUOTAS.map(([kind]) => [kind, values[kind] ? Number(values[kind]) : null]));
      await api.put("/v1/workspaces/{id}/quotas", { path: { id }, body });
      await onSaved();
    },
  });
}
