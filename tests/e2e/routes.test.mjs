// Calls every route of the OpenAPI file as every role, by key and by login, from another workspace, and as nobody.
import assert from "node:assert/strict";
import { test } from "node:test";
import { addMember, invite, logIn, makeKey, PASSWORD, startWithOperator } from "./support/accounts.mjs";
import { eventually } from "./support/curto.mjs";
import { openapi } from "./support/openapi.mjs";
import { startDns } from "./support/servers/dns.mjs";
import { startSite } from "./support/site.mjs";

const ROLES = ["viewer", "editor", "owner", "operator"];
// Everything in the home workspace has this in its name, so no reply to an outsider may.
const HUSH = "hush";
const LINK = { long_url: "https://example.com/" };

let serial = 0;
const unique = (prefix) => `${prefix}${++serial}`;
const newUser = (prefix) => ({ email: `${unique(prefix)}@example.org`, password: PASSWORD });

// A row has the route, who may call it (the least role, any "login" or "anyone"), and perhaps:
//   query, body  what to send; a function is given the home workspace
//   status       what those who may call it get, where that is no 2xx
//   keyRole      the least role for a key, where it is higher than for a login
//   operators    true where an operator may call it on another workspace's things
const TABLE = [
  ["GET /health", "anyone"],
  ["GET /health/ready", "anyone"],
  ["GET /v1/openapi.json", "anyone"],
  ["GET /v1/tls/ask", "anyone", { query: "domain=unknown.example.org", status: 404 }],
  ["GET /metrics", "operator"],

  ["POST /links", "editor", { body: LINK }],
  ["POST /v1/links", "editor", { body: LINK }],
  ["POST /v1/links/bulk", "editor", { body: { items: [LINK] } }],
  [
    "POST /v1/links/bulk-edit",
    "editor",
    { body: async (home) => ({ links: [await aLink(home)], changes: { title: "New" } }) },
  ],
  ["POST /v1/links/bulk-delete", "editor", { body: async (home) => ({ links: [await aLink(home)] }) }],
  ["GET /v1/links", "viewer"],
  ["GET /v1/links/{code}", "viewer"],
  ["PATCH /v1/links/{code}", "editor", { body: { title: "New" } }],
  ["DELETE /v1/links/{code}", "editor"],
  ["GET /v1/links/{code}/history", "viewer"],
  ["GET /v1/links/{code}/qr", "viewer"],
  ["GET /v1/alias-check", "editor", { query: "alias=free" }],
  ["POST /v1/titles", "editor", { body: (home) => ({ long_url: home.site.url }) }],
  ["GET /v1/tags", "viewer"],
  ["PATCH /v1/tags/{tag}", "editor", { body: { name: "new" } }],
  ["DELETE /v1/tags/{tag}", "editor"],

  ["GET /v1/links/{code}/stats", "viewer"],
  ["GET /v1/links/{code}/stats/clicks", "viewer"],
  ["GET /v1/stats", "viewer"],
  ["GET /v1/stats/totals", "viewer", { query: "tag=shared" }],
  ["GET /v1/stats/top", "viewer"],
  ["GET /v1/stats/clicks", "viewer"],

  ["POST /v1/domains", "editor", { body: () => ({ name: `${unique("go")}.example.org` }) }],
  ["GET /v1/domains/{name}", "viewer", { operators: true }],
  ["PATCH /v1/domains/{name}", "owner", { body: { root_url: "https://example.com/" }, operators: true }],
  ["POST /v1/domains/{name}/verify", "editor", { operators: true }],
  ["DELETE /v1/domains/{name}", "owner", { operators: true }],
  ["GET /v1/domains", "viewer"],

  ["POST /v1/webhooks", "owner", { body: (home) => ({ url: home.site.url }) }],
  ["GET /v1/webhooks/{id}", "owner"],
  ["PATCH /v1/webhooks/{id}", "owner", { body: { description: "New" } }],
  ["DELETE /v1/webhooks/{id}", "owner"],
  ["POST /v1/webhooks/{id}/secret", "owner"],
  ["POST /v1/webhooks/{id}/ping", "owner"],
  ["GET /v1/webhooks/{id}/deliveries", "owner"],
  ["GET /v1/webhooks/{id}/deliveries/{delivery}", "owner"],
  ["POST /v1/webhooks/{id}/deliveries/{delivery}/retry", "owner"],
  ["GET /v1/webhooks", "owner"],

  ["GET /v1/members", "viewer"],
  ["PATCH /v1/members/{id}", "owner", { body: { role: "editor" } }],
  ["DELETE /v1/members/{id}", "owner"],
  ["POST /v1/invitations", "owner", { body: { role: "viewer" } }],
  ["DELETE /v1/invitations/{id}", "owner"],
  ["GET /v1/invitations", "owner"],
  ["POST /v1/keys", "viewer", { keyRole: "owner", body: {} }],
  ["DELETE /v1/keys/{id}", "viewer", { keyRole: "owner" }],
  ["GET /v1/keys", "viewer", { keyRole: "owner" }],
  ["GET /v1/policy", "viewer"],
  ["PUT /v1/policy/aliases", "owner", { body: { max_length: 200 } }],
  ["GET /v1/audit", "owner", { query: "limit=1000" }],

  ["GET /v1/users", "operator"],
  ["POST /v1/users", "operator", { body: () => newUser("user") }],
  ["PATCH /v1/users/{id}", "operator", { body: { totp: false }, operators: true }],
  ["DELETE /v1/users/{id}", "operator", { operators: true }],
  ["GET /v1/workspace", "viewer"],
  ["GET /v1/workspaces", "operator"],
  ["POST /v1/workspaces", "operator", { body: () => ({ name: unique("Team ") }) }],
  ["PUT /v1/workspaces/{id}/quotas", "operator", { body: { links: 10_000 }, operators: true }],
  ["PATCH /v1/workspaces/{id}", "owner", { body: () => ({ name: unique(HUSH) }), operators: true }],
  ["DELETE /v1/workspaces/{id}", "owner", { operators: true }],

  ["GET /v1/auth", "anyone"],
  ["POST /v1/auth/setup", "anyone", { body: () => ({ token: "guess", ...newUser("user") }), status: 409 }],
  ["POST /v1/auth/signup", "anyone", { body: () => newUser("user"), status: 403 }],
  ["POST /v1/auth/login", "anyone", { body: () => newUser("unknown"), status: 401 }],
  ["POST /v1/auth/oidc/start", "anyone", { body: {}, status: 404 }],
  ["GET /v1/auth/oidc/callback", "anyone", { query: "code=1&state=2", status: 404 }],
  ["POST /v1/auth/invitation", "anyone", { body: { token: "guess" }, status: 404 }],
  ["POST /v1/auth/invitation/accept", "login", { body: { token: "guess" }, status: 404 }],
  ["GET /v1/me", "login"],
  ["PATCH /v1/me", "login", { body: { name: "New" } }],
  ["PUT /v1/me/password", "login", { body: { current_password: "wrong", password: PASSWORD }, status: 422 }],
  ["POST /v1/me/totp/disable", "login", { body: { password: PASSWORD, code: "000000" }, status: 409 }],
  ["POST /v1/me/totp", "login", { body: { password: PASSWORD } }],
  ["POST /v1/me/totp/confirm", "login", { body: { code: "wrong" }, status: 422 }],
  // Last, since it ends the logins.
  ["POST /v1/auth/logout", "login"],
];

async function aLink({ owner }, tag = HUSH) {
  const { code } = await owner.create({ long_url: `https://example.com/${HUSH}`, tags: [tag, "shared"] });
  return { code };
}

async function aWebhook({ owner, site }) {
  const { id } = await owner.expect(201, "POST", "/v1/webhooks", {
    url: `${site.url}/${HUSH}`,
    events: ["link.deleted"],
  });
  const { id: delivery } = await owner.expect(202, "POST", `/v1/webhooks/${id}/ping`);
  await eventually(async () =>
    assert.equal((await owner.get(`/v1/webhooks/${id}/deliveries/${delivery}`)).body.status, "succeeded"),
  );
  return { id, delivery };
}

const aMember = async ({ owner }) => ({ id: (await addMember(owner, "viewer", newUser(HUSH).email)).id });

// By a path's second segment: makes a thing in the home workspace, and gives the parameters that name it.
const THINGS = {
  links: (home) => aLink(home),
  tags: (home, _, tag = unique("tag")) => aLink(home, tag).then(() => ({ tag })),
  domains: async ({ owner }) => {
    const name = `${unique(HUSH)}.example.org`;
    return await owner.expect(201, "POST", "/v1/domains", { name, shared: false });
  },
  webhooks: aWebhook,
  members: aMember,
  users: aMember,
  invitations: ({ owner }) => invite(owner, "viewer", { note: HUSH }),
  keys: ({ owner }, caller) =>
    makeKey(caller.isLogin && caller.isHome ? caller.api : owner, { name: HUSH, role: "viewer" }),
  workspaces: ({ id }) => ({ id }),
};

/** A workspace with a key and a login of each role, and a clicked link. `users` are logins by role. */
async function makeHome(operator, users, site) {
  const { id } = await operator.expect(201, "POST", "/v1/workspaces", { name: unique(HUSH) });
  const owner = operator.at({ workspace: id });
  const callers = [];
  for (const role of ROLES) {
    const user = users[role];
    if (role !== "operator")
      await user.expect(200, "POST", "/v1/auth/invitation/accept", { token: (await invite(owner, role)).token });
    const { key } = await makeKey(owner, { role, name: HUSH });
    callers.push({ name: `${role}'s key`, role, isHome: true, api: operator.server.api(key) });
    callers.push({ name: `${role}'s login`, role, isHome: true, isLogin: true, api: user.at({ workspace: id }) });
  }
  const home = { id, owner, site, callers };
  const { code } = await aLink(home);
  await operator.server.visit(`/${code}`, { referer: `https://${HUSH}.example.com/` });
  await eventually(async () => assert.equal((await owner.stats()).clicks, 1));
  return home;
}

async function makeOutsiders(install, server) {
  const key = (role) => install.key({ workspace: "other", role }).then((secret) => server.api(secret));
  const owner = await key("owner");
  const login = await addMember(owner, "owner", "outsider@example.org");
  const intruder = await logIn(server, "outsider@example.org");
  return [
    { name: "nobody", api: server.api() },
    { name: "another workspace's key", role: "owner", api: owner },
    { name: "another workspace's login", role: "owner", isLogin: true, api: login },
    {
      name: "a login that picks a workspace it is not in",
      role: "owner",
      isLogin: true,
      intrudes: true,
      api: intruder,
    },
    { name: "an operator's key of another workspace", role: "operator", api: await key("operator") },
  ];
}

function expectedStatus([route, who, { status = "2xx", keyRole = who, operators } = {}], caller) {
  if (who === "anyone") return status;
  if (!caller.role) return 401;
  if (who === "login") return caller.isLogin ? status : 403;
  if (caller.intrudes || ROLES.indexOf(caller.role) < ROLES.indexOf(caller.isLogin ? who : keyRole)) return 403;
  const mayReach = caller.isHome || (operators && caller.role === "operator");
  return route.includes("{") && !mayReach ? 404 : status;
}

async function callRoute([route, , { query, body } = {}], caller, home) {
  const [method, template] = route.split(" ");
  const thing = template.includes("{") && (await THINGS[template.split("/")[2]](home, caller));
  const path = template.replaceAll(/{(\w+)}/g, (_, name) => encodeURIComponent(thing[name]));
  if (caller.intrudes) caller.api.workspace = home.id;
  const reply = await caller.api.call(
    method,
    query ? `${path}?${query}` : path,
    typeof body === "function" ? await body(home) : body,
  );
  // A workspace can have only so many.
  if (template.startsWith("/v1/webhooks/")) await home.owner.delete(`/v1/webhooks/${thing.id}`);
  if (template.startsWith("/v1/domains/")) await home.owner.delete(`/v1/domains/${thing.name}`);
  // A refusal may repeat the name that it was asked about.
  return { status: reply.status, text: thing.name ? reply.text.replaceAll(thing.name, "") : reply.text };
}

test("the table has every route of the OpenAPI file", () => {
  const described = Object.entries(openapi.paths).flatMap(([path, operations]) =>
    Object.keys(operations)
      .filter((key) => key !== "parameters")
      .map((method) => `${method.toUpperCase()} ${path}`),
  );
  assert.deepEqual(TABLE.map(([route]) => route).sort(), described.sort());
});

test("each route answers each caller as the table says, and tells outsiders nothing", async (t) => {
  const [dns, site] = [await startDns(t), await startSite(t)];
  const loopback = { "domains.resolver": dns.address, "fetch.allow": "127.0.0.1", "destinations.allow_private": true };
  const { install, server, operator } = await startWithOperator(t, loopback);
  const users = { operator: await logIn(server, "operator@example.org") };
  for (const role of ROLES.slice(0, -1)) users[role] = await addMember(operator, role, `${HUSH}-${role}@example.org`);
  const outsiders = await makeOutsiders(install, server);
  let home = await makeHome(operator, users, site);
  const everyone = () => [...outsiders, ...home.callers];

  for (const row of TABLE) {
    await t.test(row[0], async () => {
      for (const index of everyone().keys()) {
        const caller = everyone()[index];
        const { status, text } = await callRoute(row, caller, home);
        if (row[0] === "DELETE /v1/workspaces/{id}" && status === 204) home = await makeHome(operator, users, site);
        const shown = `${caller.name} got ${status}: ${text.slice(0, 300)}`;
        assert.equal(status >= 200 && status < 300 ? "2xx" : status, expectedStatus(row, caller), shown);
        const runsInstall = caller.role === "operator" && (row[1] === "operator" || row[2]?.operators);
        if (!caller.isHome && !runsInstall) assert.ok(!text.includes(HUSH), shown);
      }
    });
  }
});
