import { api } from "../api/client";
import { enter } from "../api/session";
import type { Schemas } from "../api/types";
import { navigate } from "../lib/address";
import { t } from "../text";
import { Anchor } from "../ui/anchor";
import { TextField } from "../ui/field";
import { Form, Submit, type Values } from "../ui/form";
import { NewPassword } from "./credential-fields";
import { Door } from "./door";

export function Setup({ token }: { token: string }) {
  return (
    <Door title={t.welcome} text={t.setupText}>
      <AccountForm create={(account) => api.post("/v1/auth/setup", { body: { ...account, token } })} />
    </Door>
  );
}

export function Signup() {
  return (
    <Door title={t.createAccount}>
      <AccountForm create={(body) => api.post("/v1/auth/signup", { body })} />
      <Anchor to="/">{t.haveAccount}</Anchor>
    </Door>
  );
}

export function AccountForm({ create }: { create: (account: Schemas["Signup"]) => Promise<Schemas["Me"]> }) {
  async function submit({ name, email = "", password = "" }: Values) {
    enter(await create({ name, email, password }));
    // The address holds a token, which should not stay in the history.
    navigate("/", { replace: true });
  }
  return (
    <Form onSubmit={submit}>
      <TextField name="name" label={t.name} autocomplete="name" />
      <TextField name="email" label={t.email} inputMode="email" autocomplete="username" required />
      <NewPassword label={t.password} />
      <Submit>{t.createAccount}</Submit>
    </Form>
  );
}
