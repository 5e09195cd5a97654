import { useState } from "preact/hooks";
import { refreshSession } from "../api/account";
import { api } from "../api/client";
import { navigate } from "../lib/address";
import { useLoad } from "../lib/use-load";
import { fill, roleNames, t } from "../text";
import { Anchor } from "../ui/anchor";
import { Button } from "../ui/button";
import { Loaded } from "../ui/states";
import { Door } from "./door";
import { Login, SingleSignOn } from "./login";
import { AccountForm } from "./signup";

export function Invitation({ token, isLoggedIn }: { token: string; isLoggedIn: boolean }) {
  const [hasAccount, setHasAccount] = useState(false);
  const offer = useLoad(
    () => Promise.all([api.post("/v1/auth/invitation", { body: { token } }), api.get("/v1/auth")]),
    token,
  );

  async function accept() {
    const { id } = await api.post("/v1/auth/invitation/accept", { body: { token } });
    await refreshSession(id);
    navigate("/", { replace: true });
  }

  if (offer.problem?.status === 404) {
    return (
      <Door title={t.invitationGone} text={t.invitationGoneText}>
        <Anchor to="/">{t.logIn}</Anchor>
      </Door>
    );
  }
  if (hasAccount && !isLoggedIn) return <Login />;
  return (
    <Loaded from={offer}>
      {([{ workspace_name: name, role }, { oidc }]) => (
        <Door title={fill(t.joinWorkspace, { name })} text={fill(t.invitedAs, { role: roleNames[role] })}>
          {isLoggedIn ? (
            <Button kind="primary" onClick={accept}>
              {t.acceptInvitation}
            </Button>
          ) : (
            <>
              <AccountForm
                create={(account) => api.post("/v1/auth/signup", { body: { ...account, invitation: token } })}
              />
              {oidc && <SingleSignOn invitation={token} />}
              <Button kind="quiet" onClick={() => setHasAccount(true)}>
                {t.haveAccount}
              </Button>
            </>
          )}
        </Door>
      )}
    </Loaded>
  );
}
