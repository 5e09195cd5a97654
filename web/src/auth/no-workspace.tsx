import { logOut } from "../api/account";
import type { Schemas } from "../api/types";
import { openNewWorkspace } from "../shell/new-workspace";
import { t } from "../text";
import { Button } from "../ui/button";
import { Door } from "./door";

export function NoWorkspace({ me }: { me: Schemas["Me"] }) {
  return (
    <Door title={t.noWorkspace} text={t.noWorkspaceText}>
      {me.may_create_workspaces && (
        <Button kind="primary" onClick={openNewWorkspace}>
          {t.newWorkspace}
        </Button>
      )}
      <Button onClick={logOut}>{t.logOut}</Button>
    </Door>
  );
}
