import { refreshSession } from "../api/account";
import { api } from "../api/client";
import { current } from "../api/session";
import { CurrentPassword, NewPassword } from "../auth/credential-fields";
import { t } from "../text";
import { Button } from "../ui/button";
import { openForm } from "../ui/dialog";
import { TextField } from "../ui/field";
import { Form, Submit, type Values } from "../ui/form";
import { PageHeading, Section } from "../ui/parts";
import { toast } from "../ui/toasts";
import { TwoStep } from "./two-step";

export function Account() {
  const { user } = current();

  async function rename({ name = "" }: Values) {
    await api.patch("/v1/me", { body: { name } });
    await refreshSession();
    toast(t.saved);
  }

  return (
    <>
      <PageHeading title={t.account} text={user.email} />
      <Form onSubmit={rename} class="card stack">
        <TextField name="name" label={t.name} autocomplete="name" defaultValue={user.name} />
        <Submit>{t.save}</Submit>
      </Form>
      {user.oidc ? (
        <Section title={t.password} text={t.providerHoldsPassword} />
      ) : (
        <>
          <Section
            title={t.password}
            text={t.changePasswordText}
            actions={<Button onClick={openPasswordChange}>{t.changePassword}</Button>}
          />
          <TwoStep isOn={user.totp} />
        </>
      )}
    </>
  );
}

function openPasswordChange() {
  openForm({
    title: t.changePassword,
    action: t.save,
    fields: (
      <>
        <CurrentPassword name="current_password" label={t.currentPassword} />
        <NewPassword label={t.newPassword} />
      </>
    ),
    async onSubmit({ current_password = "", password = "" }) {
      await api.put("/v1/me/password", { body: { current_password, password } });
      await refreshSession();
      toast(t.saved);
    },
  });
}
