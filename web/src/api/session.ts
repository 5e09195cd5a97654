import { Store } from "../lib/store";
import type { Role, Schemas } from "./types";

const LAST_WORKSPACE = "curto.workspace";
export const MEMBER_ROLES = ["viewer", "editor", "owner"] as const;
export const ROLES = [...MEMBER_ROLES, "operator"] as const;

/** Who is logged in, and the workspace that this tab is in. */
export const session = new Store<{ me?: Schemas["Me"]; workspace?: Schemas["Membership"] }>({});

/** Without an ID, stays in the present workspace or goes back to the last one. */
export function enter(me: Schemas["Me"], id = session.get().workspace?.id): void {
  const wanted = id ?? Number(localStorage.getItem(LAST_WORKSPACE));
  const workspace = me.workspaces.find((candidate) => candidate.id === wanted) ?? me.workspaces[0];
  if (workspace) localStorage.setItem(LAST_WORKSPACE, `${workspace.id}`);
  session.set({ me, workspace });
}

/** For views that are shown only inside a workspace. */
export function current() {
  const { me, workspace } = session.get();
  if (!me || !workspace) throw new Error("No workspace is entered");
  return { me, user: me.user, workspace };
}

export function hasRole(role: Role): boolean {
  const { me, workspace } = session.get();
  return Boolean(me?.user.operator) || ROLES.indexOf(workspace?.role ?? "viewer") >= ROLES.indexOf(role);
}
