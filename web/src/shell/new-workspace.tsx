import { refreshSession } from "../api/account";
import { api } from "../api/client";
import { navigate } from "../lib/address";
import { t } from "../text";
import { openForm } from "../ui/dialog";
import { TextField } from "../ui/field";

export function openNewWorkspace(): void {
  openForm({
    title: t.newWorkspace,
    action: t.create,
    fields: <TextField name="name" label={t.name} hint={t.workspaceHint} required />,
    async onSubmit({ name = "" }) {
      const { id } = await api.post("/v1/workspaces", { body: { name } });
      await refreshSession(id);
      navigate("/");
    },
  });
}
