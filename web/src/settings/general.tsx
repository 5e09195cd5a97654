import { refreshSession } from "../api/account";
import { api } from "../api/client";
import { Problem } from "../api/problem";
import { current, hasRole } from "../api/session";
import { navigate } from "../lib/address";
import { formatNumber } from "../lib/format";
import { useLoad } from "../lib/use-load";
import { fill, t } from "../text";
import { Button } from "../ui/button";
import { openForm } from "../ui/dialog";
import { TextField } from "../ui/field";
import { Form, Submit, type Values } from "../ui/form";
import { PageHeading, Section } from "../ui/parts";
import { Loaded } from "../ui/states";
import { toast } from "../ui/toasts";
import { QUOTAS } from "./quotas";

export function General() {
  const { id, name } = current().workspace;
  const policy = useLoad(() => api.get("/v1/policy"));
  const isOwner = hasRole("owner");

  async function rename({ name = "" }: Values) {
    await api.patch("/v1/workspaces/{id}", { path: { id }, body: { name } });
    await refreshSession();
    toast(t.saved);
  }

  return (
    <>
      <PageHeading title={t.general} text={t.workspaceHint} />
      <Form onSubmit={rename} class="card stack">
        <TextField name="name" label={t.workspaceName} defaultValue={name} readOnly={!isOwner} required />
        {isOwner && <Submit>{t.save}</Submit>}
      </Form>
      <Section title={t.quotas} text={t.quotasText}>
        <Loaded from={policy}>
          {({ quotas }) => (
            <dl class="card pairs">
              {QUOTAS.map(([kind, label]) => (
                <div key={kind}>
                  <dt>{label}</dt>
                  <dd>{typeof quotas[kind] === "number" ? formatNumber(quotas[kind]) : t.noLimit}</dd>
                </div>
              ))}
            </dl>
          )}
        </Loaded>
      </Section>
      {isOwner && (
        <Section
          title={t.eraseWorkspace}
          text={t.eraseText}
          actions={<Button onClick={() => askToErase({ id, name }, () => navigate("/"))}>{t.erase}</Button>}
        />
      )}
    </>
  );
}

export function askToErase({ id, name }: { id: number; name: string }, onErased: () => unknown): void {
  openForm({
    title: t.eraseWorkspace,
    action: t.erase,
    isDangerous: true,
    fields: <TextField name="confirmation" label={fill(t.typeToConfirm, { name })} hint={t.eraseText} required />,
    async onSubmit({ confirmation }) {
      if (confirmation?.trim() !== name) throw new Problem(t.notTheName, 0, "confirmation");
      await api.delete("/v1/workspaces/{id}", { path: { id } });
      await refreshSession();
      await onErased();
    },
  });
}
