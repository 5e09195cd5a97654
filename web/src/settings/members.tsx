import { refreshSession } from "../api/account";
import { api } from "../api/client";
import { current, hasRole, MEMBER_ROLES } from "../api/session";
import type { Schemas } from "../api/types";
import { formatDate } from "../lib/format";
import { usePages } from "../lib/use-pages";
import { fill, roleNames, t } from "../text";
import { askFirst } from "../ui/dialog";
import { Badge, PageHeading } from "../ui/parts";
import { named, Select } from "../ui/select";
import { PagedList } from "../ui/states";
import { attempt, toast } from "../ui/toasts";
import { Invitations } from "./invitations";
import { Row } from "./row";

export function Members() {
  const list = usePages((cursor) => api.get("/v1/members", { query: { cursor } }));
  return (
    <>
      <PageHeading title={t.members} text={t.rolesText} />
      <PagedList from={list}>{(member) => <Member key={member.id} member={member} reload={list.reload} />}</PagedList>
      {hasRole("owner") && <Invitations />}
    </>
  );
}

function Member({ member, reload }: { member: Schemas["Member"]; reload: () => Promise<void> }) {
  const path = { id: member.id };
  const name = member.name || member.email;
  const isSelf = member.id === current().user.id;
  const isOwner = hasRole("owner");

  async function setRole(role: Schemas["MemberRole"]) {
    // The reload also puts the old role back in the list after a refusal.
    await api.patch("/v1/members/{id}", { path, body: { role } }).finally(reload);
    if (isSelf) await refreshSession();
    toast(t.saved);
  }

  const remove = () =>
    askFirst({
      title: isSelf ? t.leaveWorkspace : fill(t.removeNamed, { name }),
      text: t.removeMemberText,
      action: isSelf ? t.leaveWorkspace : t.remove,
      onSubmit: () => api.delete("/v1/members/{id}", { path }).then(() => (isSelf ? refreshSession() : reload())),
    });

  return (
    <Row
      title={name}
      badges={isSelf && <Badge>{t.you}</Badge>}
      facts={[
        member.name && member.email,
        fill(t.joinedOn, { time: formatDate(member.joined_at) }),
        member.from_groups && t.roleFromGroups,
      ]}
      actions={
        isOwner ? (
          <Select
            aria-label={fill(t.roleOf, { name })}
            choices={named(MEMBER_ROLES, roleNames)}
            value={member.role}
            onPick={(role) => attempt(() => setRole(role))}
          />
        ) : (
          roleNames[member.role]
        )
      }
      menu={[(isOwner || isSelf) && { label: isSelf ? t.leaveWorkspace : t.remove, isDangerous: true, act: remove }]}
    />
  );
}
