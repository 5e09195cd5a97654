import { api } from "../api/client";
import { hasRole, ROLES } from "../api/session";
import type { Schemas } from "../api/types";
import { BASE, oneOf } from "../lib/address";
import { formatRecent, formatTime, fromLocalInput } from "../lib/format";
import { usePages } from "../lib/use-pages";
import { TIME_INPUT } from "../link-form/simple-fields";
import { fill, roleNames, t } from "../text";
import { AddButton, Button } from "../ui/button";
import { Copyable } from "../ui/copy";
import { askFirst, openForm, showOnce } from "../ui/dialog";
import { TextField } from "../ui/field";
import { Badge, PageHeading } from "../ui/parts";
import { named, SelectField } from "../ui/select";
import { Empty, PagedList } from "../ui/states";
import { Row } from "./row";

export function Keys() {
  const list = usePages((cursor) => api.get("/v1/keys", { query: { cursor } }));
  const revoke = (id: number) =>
    askFirst({
      title: t.revokeKey,
      text: t.revokeKeyText,
      action: t.revoke,
      onSubmit: () => api.delete("/v1/keys/{id}", { path: { id } }).then(list.reload),
    });

  return (
    <>
      <PageHeading
        title={t.apiKeys}
        text={t.keysText}
        actions={<AddButton onClick={() => openNewKey(list.reload)}>{t.newKey}</AddButton>}
      />
      <PagedList from={list} empty={<Empty title={t.noKeys} text={t.noKeysText} />}>
        {(key) => (
          <Row
            key={key.id}
            title={key.name || t.unnamedKey}
            badges={<Badge>{roleNames[key.role]}</Badge>}
            facts={[
              `…${key.hint}`,
              key.user?.name || key.user?.email,
              key.last_used_at ? fill(t.lastUsed, { time: formatRecent(key.last_used_at) }) : t.neverUsed,
              key.expires_at && fill(t.expiresAt, { time: formatTime(key.expires_at) }),
            ]}
            actions={<Button onClick={() => revoke(key.id)}>{t.revoke}</Button>}
          />
        )}
      </PagedList>
    </>
  );
}

function openNewKey(onCreated: () => Promise<void>) {
  openForm({
    title: t.newKey,
    action: t.create,
    fields: (
      <>
        <TextField name="name" label={t.name} hint={t.keyNameHint} />
        <SelectField
          name="role"
          label={t.role}
          choices={named(ROLES.filter(hasRole), roleNames)}
          value={hasRole("editor") ? "editor" : "viewer"}
        />
        <TextField {...TIME_INPUT} name="expires_at" label={t.expiresOrNever} />
      </>
    ),
    async onSubmit({ name, role, expires_at }) {
      const made = await api.post("/v1/keys", {
        body: { name, role: oneOf(ROLES, role), expires_at: fromLocalInput(expires_at) },
      });
      showOnce(t.yourKey, [
        <Copyable key="key" label={t.key} text={made.key} />,
        <Copyable key="curl" label={t.tryIt} text={curlLine(made)} />,
      ]);
      await onCreated();
    },
  });
}

export function curlLine({ key, role }: Pick<Schemas["CreatedKey"], "key" | "role">): string {
  const lines = [`curl ${location.origin}${BASE}/v1/links`, `-H "Authorization: Bearer ${key}"`];
  if (role !== "viewer") lines.push(`-H "Content-Type: application/json"`, `-d '{"long_url": "https://example.com/"}'`);
  return lines.join(" \\\n  ");
}
