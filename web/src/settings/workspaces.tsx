import { api } from "../api/client";
import { formatDate } from "../lib/format";
import { usePages } from "../lib/use-pages";
import { openNewWorkspace } from "../shell/new-workspace";
import { fill, t } from "../text";
import { AddButton } from "../ui/button";
import { PageHeading } from "../ui/parts";
import { PagedList } from "../ui/states";
import { askToErase } from "./general";
import { openQuotas } from "./quotas";
import { Row } from "./row";

export function Workspaces() {
  const list = usePages((cursor) => api.get("/v1/workspaces", { query: { cursor } }));
  return (
    <>
      <PageHeading
        title={t.workspaces}
        text={t.workspacesText}
        actions={<AddButton onClick={openNewWorkspace}>{t.newWorkspace}</AddButton>}
      />
      <PagedList from={list}>
        {(workspace) => (
          <Row
            key={workspace.id}
            title={workspace.name}
            facts={[
              fill(t.memberCount, { count: workspace.members }),
              fill(t.createdOn, { time: formatDate(workspace.created_at) }),
            ]}
            menu={[
              { label: t.quotas, act: () => openQuotas(workspace, list.reload) },
              { label: t.erase, isDangerous: true, act: () => askToErase(workspace, list.reload) },
            ]}
          />
        )}
      </PagedList>
    </>
  );
}
