import { navigate } from "../lib/address";
import { api } from "./client";
import { enter, session } from "./session";

/** Reads the user and their workspaces again, after a change to either. */
export async function refreshSession(workspaceId?: number): Promise<void> {
  enter(await api.get("/v1/me"), workspaceId);
}

export async function logOut(): Promise<void> {
  await api.post("/v1/auth/logout");
  session.set({});
  navigate("/");
}
