import { useState } from "preact/hooks";
import { api } from "../api/client";
import { Problem } from "../api/problem";
import { enter } from "../api/session";
import type { Schemas } from "../api/types";
import { useLoad } from "../lib/use-load";
import { t } from "../text";
import { Anchor } from "../ui/anchor";
import { Button } from "../ui/button";
import { TextField } from "../ui/field";
import { Form, Submit, type Values } from "../ui/form";
import { Loaded } from "../ui/states";
import { CurrentPassword, OneTimeCode } from "./credential-fields";
import { Door } from "./door";

export function Login() {
  const options = useLoad(() => api.get("/v1/auth"));
  return <Loaded from={options}>{(data) => <LoginSteps options={data} />}</Loaded>;
}

function LoginSteps({ options }: { options: Schemas["LoginOptions"] }) {
  const [accepted, setAccepted] = useState<Schemas["Credentials"]>();

  async function sendPassword({ email = "", password = "" }: Values) {
    try {
      enter(await api.post("/v1/auth/login", { body: { email, password } }));
    } catch (error) {
      if (!(error instanceof Problem) || error.status !== 401) throw error;
      if (error.field !== "code") throw new Problem(t.wrongPassword, 401, "password");
      setAccepted({ email, password });
    }
  }

  if (accepted) return <SecondStep credentials={accepted} onBack={() => setAccepted(undefined)} />;
  return (
    <Door title={t.logIn} text={options.setup_needed ? t.setupNeeded : undefined}>
      <Form onSubmit={sendPassword}>
        <TextField name="email" label={t.email} inputMode="email" autocomplete="username" required />
        <CurrentPassword />
        <Submit>{t.logIn}</Submit>
      </Form>
      {options.oidc && <SingleSignOn />}
      {options.signup_open && <Anchor to="/signup">{t.createAccount}</Anchor>}
    </Door>
  );
}

function SecondStep({ credentials, onBack }: { credentials: Schemas["Credentials"]; onBack: () => void }) {
  const sendCode = async ({ code }: Values) =>
    enter(await api.post("/v1/auth/login", { body: { ...credentials, code } }));
  return (
    <Door title={t.oneMoreStep} text={t.enterCode}>
      <Form onSubmit={sendCode}>
        <OneTimeCode />
        <Submit>{t.logIn}</Submit>
      </Form>
      <Button kind="quiet" onClick={onBack}>
        {t.back}
      </Button>
    </Door>
  );
}

export function SingleSignOn({ invitation }: { invitation?: string }) {
  const start = async () => location.assign((await api.post("/v1/auth/oidc/start", { body: { invitation } })).url);
  return <Button onClick={start}>{t.singleSignOn}</Button>;
}
