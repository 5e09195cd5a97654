import { useState } from "preact/hooks";
import { refreshSession } from "../api/account";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { NewPassword } from "../auth/credential-fields";
import { usePages } from "../lib/use-pages";
import { useSettled } from "../lib/use-settled";
import { fill, roleNames, t } from "../text";
import { AddButton } from "../ui/button";
import { askFirst, openForm } from "../ui/dialog";
import { Check, SearchField, TextField } from "../ui/field";
import { Badge, PageHeading } from "../ui/parts";
import { Empty, PagedList } from "../ui/states";
import { Row } from "./row";

export function Users() {
  const [typed, setTyped] = useState("");
  const q = useSettled(typed);
  const list = usePages((cursor) => api.get("/v1/users", { query: { q, cursor } }), q);
  return (
    <div class="stack">
      <PageHeading
        title={t.users}
        text={t.usersText}
        actions={<AddButton onClick={() => openNewUser(list.reload)}>{t.addUser}</AddButton>}
      />
      <SearchField name="q" label={t.searchUsers} value={typed} onText={setTyped} />
      <PagedList from={list} empty={<Empty title={t.noMatches} />}>
        {(user) => <User key={user.id} user={user} reload={list.reload} />}
      </PagedList>
    </div>
  );
}

function User({ user, reload }: { user: Schemas["User"]; reload: () => Promise<void> }) {
  const path = { id: user.id };
  const name = user.name || user.email;

  async function edit(body: Schemas["UserEdit"]) {
    await api.patch("/v1/users/{id}", { path, body });
    await Promise.all([reload(), refreshSession()]);
  }

  const resetPassword = () =>
    openForm({
      title: t.resetPassword,
      action: t.save,
      fields: <NewPassword label={t.newPassword} />,
      onSubmit: ({ password }) => edit({ password }),
    });
  const remove = () =>
    askFirst({
      title: fill(t.removeNamed, { name }),
      text: t.removeUserText,
      action: t.remove,
      onSubmit: () => api.delete("/v1/users/{id}", { path }).then(reload),
    });

  return (
    <Row
      title={name}
      badges={user.operator && <Badge tone="good">{roleNames.operator}</Badge>}
      facts={[user.name && user.email, user.oidc && "OpenID Connect", user.totp && t.twoStep]}
      menu={[
        { label: user.operator ? t.unmakeOperator : t.makeOperator, act: () => edit({ operator: !user.operator }) },
        !user.oidc && { label: t.resetPassword, act: resetPassword },
        user.totp && { label: t.turnOffTwoStep, act: () => edit({ totp: false }) },
        { label: t.remove, isDangerous: true, act: remove },
      ]}
    />
  );
}

function openNewUser(onAdded: () => Promise<void>) {
  openForm({
    title: t.addUser,
    action: t.add,
    fields: (
      <>
        <TextField name="name" label={t.name} />
        <TextField name="email" label={t.email} inputMode="email" required />
        <NewPassword label={t.password} />
        <Check name="operator" label={t.makeOperator} />
      </>
    ),
    onSubmit: ({ name, email = "", password = "", operator }) =>
      api.post("/v1/users", { body: { name, email, password, operator: Boolean(operator) } }).then(onAdded),
  });
}
