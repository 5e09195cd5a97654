import assert from "node:assert/strict";
import { sign } from "node:crypto";
import { test } from "node:test";
import { invite, makeKey, Visitor } from "./support/accounts.mjs";
import { assertProblem, eventually, Install, inParallel, startCurto } from "./support/curto.mjs";
import { signInAt, startCurtoWithProvider } from "./support/servers/oidc.mjs";
import { answerWith, startSite } from "./support/site.mjs";

const GROUPS = { "oidc.groups": "staff=team:viewer,writers=team:editor,admins=operator" };

async function begin({ server, provider }, account, fields = {}) {
  const visitor = new Visitor(server);
  const { url } = await visitor.expect(200, "POST", "/v1/auth/oidc/start", fields);
  return { visitor, callback: await signInAt(provider, url, account) };
}

/** Gives the reason for a failure, having checked that the browser is logged in only if there is none. */
async function finish({ visitor, callback }) {
  const page = await visitor.get(callback);
  assert.match(page.text, /\/admin\//);
  const reason = page.text.match(/oidc_error=(\w+)/)?.[1];
  assert.equal((await visitor.get("/v1/me")).status, reason ? 401 : 200, visitor.server.log);
  return reason;
}

async function logInAs(curto, account, fields) {
  const attempt = await begin(curto, account, fields);
  assert.equal(await finish(attempt), undefined, curto.server.log);
  return attempt.visitor;
}

const failureOf = async (curto, account) => finish(await begin(curto, account));

for (const options of [{ algorithm: "RS256" }, { algorithm: "ES256", claimsInToken: true }]) {
  test(`a login at the provider makes a user with the roles of their groups: ${JSON.stringify(options)}`, async (t) => {
    const curto = await startCurtoWithProvider(t, GROUPS, options);
    curto.provider.accounts.ana = { email: "ana@example.org", name: "Ana", groups: ["writers", "staff", "other"] };
    assert.equal((await curto.server.api().get("/v1/auth")).body.oidc, true);
    const ana = await logInAs(curto, "ana");
    const { email, name, oidc, operator } = ana.me.user;
    assert.deepEqual([email, name, oidc, operator], ["ana@example.org", "Ana", true, false]);
    assert.deepEqual(await ana.roles(), ["team editor"]);
    await ana.create();
    assertProblem(await new Visitor(curto.server).logIn(email, { password: "" }), 401);
  });
}

test("each login brings roles in line with the groups, and leaves invited ones alone", async (t) => {
  const curto = await startCurtoWithProvider(t, GROUPS);
  const withGroups = (...groups) => {
    curto.provider.accounts.ana = { email: "ana@example.org", groups };
    return logInAs(curto, "ana");
  };
  const first = await withGroups("writers");
  const key = curto.server.api((await makeKey(first)).key);
  await first.expect(200, "POST", "/v1/auth/invitation/accept", {
    token: (await invite(curto.operator, "viewer")).token,
  });
  const promoted = await withGroups("staff", "admins");
  assert.deepEqual([promoted.id, promoted.me.user.operator], [first.id, true]);
  await withGroups("staff");
  await curto.operator.expect(200, "PATCH", `/v1/users/${first.id}`, { operator: true });
  const demoted = await withGroups("staff");
  assert.equal(demoted.me.user.operator, false);
  assert.deepEqual(await first.roles(), ["default viewer", "team viewer"]);
  assert.deepEqual(await (await withGroups()).roles(), ["default viewer"]);
  assertProblem(await key.get("/v1/links"), 401);
});

test("the last operator who loses their group is kept out, and not demoted", async (t) => {
  const curto = await startCurtoWithProvider(t, GROUPS);
  curto.provider.accounts.ana = { groups: ["admins"] };
  const ana = await logInAs(curto, "ana");
  const key = curto.server.api((await makeKey(ana, { role: "operator" })).key);
  await ana.expect(200, "PATCH", `/v1/users/${curto.operator.id}`, { operator: false });
  curto.provider.accounts.ana = { groups: ["staff"] };
  assert.equal(await failureOf(curto, "ana"), "no_access");
  await eventually(() => assert.match(curto.server.log, /This is the last operator/));

  await key.expect(200, "PATCH", `/v1/users/${curto.operator.id}`, { operator: true });
  assert.equal((await logInAs(curto, "ana")).me.user.operator, false);
  assertProblem(await key.get("/v1/users"), 403);
});

test("someone who has lost their group loses the workspace and their keys, even as its last owner", async (t) => {
  const curto = await startCurtoWithProvider(t, { "oidc.groups": "leads=team:owner" });
  curto.provider.accounts.ana = { groups: ["leads"] };
  const ana = await logInAs(curto, "ana");
  const key = curto.server.api((await makeKey(ana)).key);
  curto.provider.accounts.ana = { groups: [] };
  assert.deepEqual(await (await logInAs(curto, "ana")).roles(), []);
  assertProblem(await ana.get("/v1/links"), 403);
  assertProblem(await key.get("/v1/links"), 401);
});

test("with no group, a stranger needs an invitation, and an email address claims no account", async (t) => {
  const curto = await startCurtoWithProvider(t, GROUPS);
  curto.provider.accounts.stranger = { email: "operator@example.org" };
  assert.equal(await failureOf(curto, "stranger"), "no_access");
  assert.equal(await failureOf(curto, "unknown"), "refused");
  const stranger = await logInAs(curto, "stranger", { invitation: (await invite(curto.operator, "viewer")).token });
  assert.notEqual(stranger.id, curto.operator.id);
  assert.equal(stranger.me.user.operator, false);
  assert.deepEqual(await stranger.roles(), ["default viewer"]);
});

test("a return works once, in the browser that set out, at any node", async (t) => {
  const curto = await startCurtoWithProvider(t, GROUPS);
  curto.provider.accounts.ana = { groups: ["staff"] };
  const [own, other] = [await begin(curto, "ana"), await begin(curto, "ana")];
  for (const visitor of [new Visitor(curto.server), other.visitor]) {
    assert.equal(await finish({ visitor, callback: own.callback }), "expired");
  }
  const replay = own.visitor.at({});
  const server = await curto.install.serve({ listen: "127.0.0.1:0", url: curto.server.origin });
  assert.equal(
    await finish({ visitor: own.visitor.at({ server }), callback: `${own.callback}&session_state=1` }),
    undefined,
  );
  assert.ok(await finish({ visitor: replay, callback: own.callback }));

  const mixedUp = await begin(curto, "ana");
  assert.ok(await finish({ ...mixedUp, callback: mixedUp.callback.replace(/iss=[^&]+/, "iss=another") }));
});

for (const algorithm of ["RS256", "ES256"]) {
  test(`an ID token with a wrong claim or signature logs nobody in: ${algorithm}`, async (t) => {
    const curto = await startCurtoWithProvider(t, GROUPS, { algorithm, claimsInToken: true });
    const { provider } = curto;
    provider.accounts.ana = { groups: ["staff"] };
    const key = { key: provider.privateKey, dsaEncoding: "ieee-p1363" };
    const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
    const reissue = (changes, keepSignature) => (token) => {
      const [header, claims, signature] = token.split(".");
      const signed = `${header}.${encode({ ...JSON.parse(Buffer.from(claims, "base64url")), ...changes })}`;
      return `${signed}.${keepSignature ? signature : sign("sha256", Buffer.from(signed), key).toString("base64url")}`;
    };
    const faults = {
      issuer: reissue({ iss: `${provider.issuer}/other` }),
      audience: reissue({ aud: "other" }),
      party: reissue({ aud: ["curto", "other"], azp: "other" }),
      expiry: reissue({ exp: Math.floor(Date.now() / 1000) - 3600 }),
      nonce: reissue({ nonce: "other" }),
      "no nonce": reissue({ nonce: undefined }),
      "no subject": reissue({ sub: undefined }),
      signature: reissue({ groups: ["admins"] }, true),
      unsigned: (token) => `${encode({ alg: "none" })}.${token.split(".")[1]}.`,
      garbage: () => "a.b",
    };
    for (const [fault, alter] of Object.entries(faults)) {
      provider.alterToken = alter;
      assert.equal(await failureOf(curto, "ana"), "refused", fault);
    }
    provider.alterToken = reissue({ aud: ["curto"] });
    await logInAs(curto, "ana");
  });
}

test("a provider that is down fails its own logins and nothing else", async (t) => {
  const curto = await startCurtoWithProvider(t, GROUPS);
  curto.provider.accounts.ana = { groups: ["staff"] };
  const attempt = await begin(curto, "ana");
  curto.provider.stop();
  assert.equal(await finish(attempt), "unavailable");
  const restarted = await curto.install.serve({ listen: "127.0.0.1:0" });
  assertProblem(await new Visitor(restarted).post("/v1/auth/oidc/start", {}), 503);
  await curto.operator.at({ server: restarted }).create();
});

test("a provider that hangs does not hold up the API", async (t) => {
  const waiting = [];
  const provider = await startSite(t, (response) => waiting.push(response));
  const { server, api } = await startCurto(t, { "oidc.issuer": provider.url, "oidc.client_id": "curto" });
  let answered = 0;
  const starts = inParallel(30, async () => {
    assertProblem(await new Visitor(server).post("/v1/auth/oidc/start", {}), 503);
    answered++;
  });
  await eventually(() => assert.ok(waiting.length >= 4));
  await api.create();
  assert.equal(answered, 0);
  provider.answer = answerWith(500);
  for (const response of waiting) provider.answer(response);
  await starts;
});

test("settings for a provider that do not fit stop the start", async (t) => {
  const install = await Install.create(t);
  for (const [name, value] of [
    ["oidc.groups", "staff=team:boss"],
    ["oidc.groups", "staff=team:operator"],
    ["oidc.issuer", "http://127.0.0.1:1"],
  ]) {
    const { status, stderr } = await install.run(["serve"], { settings: { listen: "127.0.0.1:0", [name]: value } });
    assert.deepEqual([status, stderr.includes(name)], [1, true], stderr);
  }
});
