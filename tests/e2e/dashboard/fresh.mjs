import { setupToken } from "../support/accounts.mjs";
import { Install } from "../support/curto.mjs";

export const OPERATOR = { name: "Operator", email: "operator@example.org", password: "a long enough password" };

/** A server that nobody has set up, and the link that it printed. */
export async function startFresh(t, settings = {}) {
  const install = await Install.create(t, { "limits.create_per_minute": 0, ...settings });
  const server = await install.serve();
  const token = await setupToken(server);
  return { install, server, token, admin: `${server.origin}/admin` };
}
