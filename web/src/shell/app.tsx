import { useLayoutEffect } from "preact/hooks";
import { refreshSession } from "../api/account";
import { absentOn } from "../api/problem";
import { session } from "../api/session";
import { Invitation } from "../auth/invitation";
import { Login } from "../auth/login";
import { NoWorkspace } from "../auth/no-workspace";
import { Setup, Signup } from "../auth/signup";
import { useAddress } from "../lib/address";
import { useStore } from "../lib/store";
import { useLoad } from "../lib/use-load";
import { closeDialog, Dialogs } from "../ui/dialog";
import { Loaded } from "../ui/states";
import { dismissToast, Toasts } from "../ui/toasts";
import { Workspace } from "./workspace";

export function App() {
  const start = useLoad(() =>
    refreshSession()
      .catch(absentOn(401))
      .then(() => true),
  );
  return (
    <>
      <Loaded from={start}>{() => <Entrance />}</Loaded>
      <Dialogs />
      <Toasts />
    </>
  );
}

/** The login takes the place of any view without changing the address, so that view follows it. */
function Entrance() {
  const { me, workspace } = useStore(session);
  const { path, fragment } = useAddress();
  useLayoutEffect(closeDialog, [path, workspace?.id]);
  // An undo must not reach into another workspace.
  useLayoutEffect(dismissToast, [workspace?.id]);

  if (path === "/invitation") return <Invitation token={fragment} isLoggedIn={Boolean(me)} />;
  if (me) return workspace ? <Workspace key={workspace.id} /> : <NoWorkspace me={me} />;
  if (path === "/setup") return <Setup token={fragment} />;
  return path === "/signup" ? <Signup /> : <Login />;
}
