import { generateKeyPairSync, randomBytes } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";
import { keepCookies, startWithOperator } from "../accounts.mjs";
import { privatePort } from "./server.mjs";

const CLIENT = { client_id: "curto", client_secret: "a secret: with + and %" };
const FORM = `<!doctype html><html lang="en"><title>Provider</title>
<form method="post"><label>Account <input name="account"></label><button>Sign in</button></form>`;

// In place of the library's own pages, which load fonts from another host. An unknown account is a refusal.
async function interact(provider, accounts, request, response) {
  const { params } = await provider.interactionDetails(request, response);
  if (request.method === "GET") return response.writeHead(200, { "content-type": "text/html" }).end(FORM);
  const accountId = new URLSearchParams(await text(request)).get("account");
  if (!accounts[accountId]) return provider.interactionFinished(request, response, { error: "access_denied" });
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  return provider.interactionFinished(request, response, {
    login: { accountId },
    consent: { grantId: await grant.save() },
  });
}

/**
 * The library oidc-provider on loopback, which insists on PKCE. `accounts` has the claims of each account by its name.
 * `alterToken`, where set, replaces each ID token on its way out.
 */
async function startProvider(t, redirectUri, { algorithm = "RS256", claimsInToken = false }) {
  const server = http.createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  t.after(stop);
  const { privateKey } =
    algorithm === "ES256"
      ? generateKeyPairSync("ec", { namedCurve: "P-256" })
      : generateKeyPairSync("rsa", { modulusLength: 2048 });
  const state = { issuer: `http://127.0.0.1:${server.address().port}`, accounts: {}, privateKey, stop };
  const provider = new Provider(state.issuer, {
    clients: [{ ...CLIENT, redirect_uris: [redirectUri], id_token_signed_response_alg: algorithm }],
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    cookies: { keys: [randomBytes(16).toString("hex")] },
    pkce: { required: () => true },
    claims: { email: ["email"], profile: ["name"], groups: ["groups"] },
    conformIdTokenClaims: !claimsInToken,
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...state.accounts[sub] }) }),
    renderError: (context, out) => Object.assign(context, { body: out }),
  });
  provider.use(async (context, next) => {
    await next();
    if (context.body?.id_token && state.alterToken) context.body.id_token = state.alterToken(context.body.id_token);
  });
  const answer = provider.callback();
  server.on("request", (request, response) =>
    request.url.startsWith("/interaction/")
      ? interact(provider, state.accounts, request, response)
      : answer(request, response),
  );
  return state;
}

/** As startWithOperator(), and a `provider` that curto logs in with. */
export async function startCurtoWithProvider(t, settings = {}, options = {}) {
  const listen = `127.0.0.1:${await privatePort()}`;
  const provider = await startProvider(t, `http://${listen}/v1/auth/oidc/callback`, options);
  const oidc = {
    "oidc.issuer": provider.issuer,
    "oidc.client_id": CLIENT.client_id,
    "oidc.client_secret": CLIENT.client_secret,
  };
  return { provider, ...(await startWithOperator(t, { listen, ...oidc, ...settings })) };
}

/** Goes through the provider's pages from `start` as a browser would. Gives the path and query of curto's callback. */
export async function signInAt(provider, start, account) {
  const jar = {};
  let url = new URL(start);
  while (url.origin === provider.issuer) {
    const cookie = Object.entries(jar)
      .map((pair) => pair.join("="))
      .join("; ");
    const form = url.pathname.startsWith("/interaction/") && { method: "POST", body: new URLSearchParams({ account }) };
    const response = await fetch(url, { redirect: "manual", headers: { cookie }, ...form });
    const page = await response.text();
    if (!response.headers.has("location")) throw new Error(`The provider answered ${response.status}: ${page}`);
    keepCookies(jar, response.headers.getSetCookie());
    url = new URL(response.headers.get("location"), url);
  }
  return url.pathname + url.search;
}
