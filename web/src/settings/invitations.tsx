import { api } from "../api/client";
import { MEMBER_ROLES } from "../api/session";
import { oneOf } from "../lib/address";
import { formatTime } from "../lib/format";
import { usePages } from "../lib/use-pages";
import { fill, roleNames, t } from "../text";
import { AddButton, Button } from "../ui/button";
import { Copyable } from "../ui/copy";
import { openForm, showOnce } from "../ui/dialog";
import { TextField } from "../ui/field";
import { Section } from "../ui/parts";
import { named, SelectField } from "../ui/select";
import { Empty, PagedList } from "../ui/states";
import { Row } from "./row";

export function Invitations() {
  const list = usePages((cursor) => api.get("/v1/invitations", { query: { cursor } }));

  const invite = () =>
    openForm({
      title: t.invite,
      action: t.createInvitation,
      fields: (
        <>
          <TextField name="note" label={t.invitee} hint={t.inviteeHint} />
          <SelectField
            name="role"
            label={t.role}
            hint={t.rolesText}
            choices={named(MEMBER_ROLES, roleNames)}
            value="editor"
          />
        </>
      ),
      async onSubmit({ note, role }) {
        const { url } = await api.post("/v1/invitations", {
          body: { note, role: oneOf(MEMBER_ROLES, role) ?? "viewer" },
        });
        showOnce(t.invitation, <Copyable label={t.invitationsText} text={url} />);
        await list.reload();
      },
    });

  return (
    <Section
      title={t.invitations}
      text={t.invitationsText}
      actions={<AddButton onClick={invite}>{t.invite}</AddButton>}
    >
      <PagedList from={list} empty={<Empty title={t.noInvitations} />}>
        {({ id, note, role, expires_at }) => (
          <Row
            key={id}
            title={note || t.invitation}
            facts={[roleNames[role], fill(t.expiresAt, { time: formatTime(expires_at) })]}
            actions={
              <Button onClick={() => api.delete("/v1/invitations/{id}", { path: { id } }).then(list.reload)}>
                {t.revoke}
              </Button>
            }
          />
        )}
      </PagedList>
    </Section>
  );
}
