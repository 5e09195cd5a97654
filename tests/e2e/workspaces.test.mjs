import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { addMember, invite, items, logIn, makeKey, PASSWORD, startWithOperator, Visitor } from "./support/accounts.mjs";
import { assertProblem, eventually, inParallel, linkPath, requestText, tally } from "./support/curto.mjs";

const LINK = { long_url: "https://example.com/" };
const preview = (server, { token }) => server.api().post("/v1/auth/invitation", { token });

// On PostgreSQL, query() can write too.
const writeTo = (install, statement) =>
  install.settings.database
    ? install.query(statement)
    : promisify(execFile)("sqlite3", ["-cmd", ".timeout 10000", path.join(install.data, "links.db"), statement]);

/** The workspace `team`, whose one member is `owner`. */
async function startTeam(t) {
  const curto = await startWithOperator(t);
  const owner = await addMember(
    curto.server.api(await curto.install.key({ workspace: "team", role: "owner" })),
    "owner",
  );
  const setQuotas = (quotas) => curto.operator.expect(200, "PUT", `/v1/workspaces/${owner.workspace}/quotas`, quotas);
  return { ...curto, owner, setQuotas };
}

test("a login picks its workspace, and an operator sees only the one that the call is in", async (t) => {
  const { owner, operator } = await startTeam(t);
  const { code } = await owner.create();
  assertProblem(await operator.get(linkPath(code)), 404);
  await operator.at({ workspace: owner.workspace }).link(code);

  await owner.expect(200, "POST", "/v1/auth/invitation/accept", { token: (await invite(operator, "viewer")).token });
  assert.deepEqual(await owner.roles(), ["default viewer", "team owner"]);
  assertProblem(await owner.at({ workspace: operator.workspace }).post("/v1/links", LINK), 403);
  const undecided = owner.at({ workspace: null });
  assertProblem(await undecided.post("/v1/links", LINK), 422, { field: "X-Workspace" });
  await undecided.expect(200, "GET", `${linkPath(code)}/qr?workspace=${owner.workspace}`);
  assertProblem(await owner.at({ workspace: "team" }).get("/v1/links"), 422, { field: "X-Workspace" });
  const key = owner.server.api((await makeKey(owner)).key);
  assertProblem(await key.get("/v1/links", { "x-workspace": operator.workspace }), 403);
});

test("an invitation works once, and only while its maker could make it again", async (t) => {
  const { server, owner } = await startTeam(t);
  assertProblem(await owner.post("/v1/invitations", { role: "operator" }), 422, { field: "role" });
  const raced = await invite(owner, "editor");
  assert.deepEqual((await preview(server, raced)).body, {
    workspace_name: "team",
    role: "editor",
    expires_at: raced.expires_at,
  });
  assertProblem(await owner.post("/v1/auth/invitation/accept", { token: raced.token }), 409);
  const replies = await inParallel(4, (index) =>
    new Visitor(server).signUp(`user${index}@example.org`, { invitation: raced.token }),
  );
  assert.deepEqual(tally(replies.map(({ status }) => status)), { 201: 1, 404: 3 });
  assert.deepEqual(
    (await items(owner, "/v1/members")).map(({ role }) => role),
    ["owner", "editor"],
  );

  const second = await addMember(owner, "owner", "second@example.org");
  const key = await makeKey(owner, { role: "owner" });
  const open = [
    await invite(owner, "viewer"),
    await invite(second, "owner"),
    await invite(server.api(key.key), "owner"),
  ];
  assert.equal((await items(owner, "/v1/invitations")).length, 3);
  await owner.expect(204, "DELETE", `/v1/invitations/${open[0].id}`);
  await owner.expect(200, "PATCH", `/v1/members/${second.id}`, { role: "editor" });
  await owner.expect(204, "DELETE", `/v1/keys/${key.id}`);
  for (const invitation of open) assertProblem(await preview(server, invitation), 404);
});

test("a workspace keeps an owner, and the install an operator", async (t) => {
  const { install, owner, operator } = await startTeam(t);
  assertProblem(await owner.patch(`/v1/members/${owner.id}`, { role: "editor" }), 409);
  assertProblem(await owner.delete(`/v1/members/${owner.id}`), 409);
  assertProblem(await operator.delete(`/v1/users/${owner.id}`), 409, { detail: /team/ });
  assertProblem(await owner.patch(`/v1/members/${owner.id}`, { role: "operator" }), 422, { field: "role" });
  await addMember(operator, "owner", "heir@example.org");
  assertProblem(await operator.patch(`/v1/users/${operator.id}`, { operator: false }), 409);
  assertProblem(await operator.delete(`/v1/users/${operator.id}`), 409);

  const second = (await addMember(owner, "owner", "second@example.org")).at({ server: await install.serve() });
  const replies = await Promise.all([owner, second].map((member) => member.delete(`/v1/members/${member.id}`)));
  assert.deepEqual(tally(replies.map(({ status }) => status)), { 204: 1, 409: 1 });
});

test("a user's keys never outrank them, and go with them; their links stay", async (t) => {
  const { server, owner, operator } = await startTeam(t);
  const editor = await addMember(owner, "editor");
  assertProblem(await editor.post("/v1/keys", { role: "owner" }), 403, { field: "role" });
  assertProblem(await owner.post("/v1/keys", { role: "operator" }), 403, { field: "role" });
  const [own, owners] = [await makeKey(editor), await makeKey(owner)];
  assert.deepEqual(
    (await items(editor, "/v1/keys")).map(({ id }) => id),
    [own.id],
  );
  assertProblem(await editor.delete(`/v1/keys/${owners.id}`), 404);
  const script = server.api(own.key);
  const { code } = await script.create();
  await owner.create();
  assert.deepEqual(await editor.codes({ mine: true }), [code]);

  await owner.expect(200, "PATCH", `/v1/members/${editor.id}`, { role: "viewer" });
  assertProblem(await script.post("/v1/links", LINK), 403);
  await editor.expect(204, "DELETE", `/v1/members/${editor.id}`);
  await editor.expect(200, "POST", "/v1/auth/invitation/accept", { token: (await invite(owner, "owner")).token });
  assertProblem(await script.get("/v1/links"), 401);

  const parent = server.api((await makeKey(editor, { role: "owner" })).key);
  const child = server.api((await makeKey(parent)).key);
  await child.page();
  await operator.expect(204, "DELETE", `/v1/users/${editor.id}`);
  for (const gone of [parent, child, editor]) assertProblem(await gone.get("/v1/links"), 401);
  assertProblem(await new Visitor(server).logIn("editor@example.org"), 401);
  assert.equal(await server.follow(`/${code}`), LINK.long_url);
});

test("a key notes its use, expires, and stops on every node within a second of being revoked", async (t) => {
  const { install, server, owner } = await startTeam(t);
  const { id, key, hint, last_used_at } = await makeKey(owner, { name: "CI" });
  assert.deepEqual([key.endsWith(hint), last_used_at], [true, null]);
  const [here, there] = [server.api(key), (await install.serve()).api(key)];
  await there.page();
  await eventually(async () => assert.ok((await items(owner, "/v1/keys")).at(-1).last_used_at));
  assert.ok(!(await owner.get("/v1/keys")).text.includes(key));

  await Promise.all([here.page(), there.page()]);
  await owner.expect(204, "DELETE", `/v1/keys/${id}`);
  assertProblem(await here.get("/v1/links"), 401);
  await sleep(1000);
  assertProblem(await there.get("/v1/links"), 401);

  assertProblem(await owner.post("/v1/keys", { expires_at: "2020-01-01T00:00:00Z" }), 422, { field: "expires_at" });
  const expires_at = "2090-01-01T00:00:00Z";
  const parent = server.api((await makeKey(owner, { role: "owner", expires_at })).key);
  for (const fields of [{}, { expires_at: "2091-01-01T00:00:00Z" }])
    assert.equal((await makeKey(parent, fields)).expires_at, expires_at);
  const brief = await eventually(() => makeKey(owner, { expires_at: new Date(Date.now() + 1000).toISOString() }));
  await eventually(async () => assertProblem(await server.api(brief.key).get("/v1/links"), 401, { detail: /expired/ }));
});

test("quotas hold, also in a race over two nodes", async (t) => {
  const { install, server, owner, setQuotas } = await startTeam(t);
  await setQuotas({ members: 1, keys: 3, links: 5 });
  const nodes = [owner, owner.at({ server: await install.serve() })];
  const race = async (count, target, body) =>
    tally((await inParallel(count, (index) => nodes[index % 2].post(target, body))).map(({ status }) => status));
  assert.deepEqual(await race(6, "/v1/keys", {}), { 201: 2, 403: 4 });
  assert.deepEqual(await race(20, "/v1/links", LINK), { 201: 5, 403: 15 });
  const [freed] = await owner.codes();
  await owner.remove(freed);
  await owner.create();
  assertProblem(await owner.patch(linkPath(freed), { status: "active" }), 403, { detail: /quota/ });

  await setQuotas({ members: 2 });
  const [first, second] = [await invite(owner, "viewer"), await invite(owner, "viewer")];
  const join = (email, { token }) => new Visitor(server).signUp(email, { invitation: token });
  assert.equal((await join("first@example.org", first)).status, 201);
  assertProblem(await join("late@example.org", second), 403, { detail: /quota/ });
  await setQuotas({ creates_per_minute: 1 });
  assert.equal((await join("late@example.org", second)).status, 201);
  await owner.create();
  assertProblem(await owner.post("/v1/links", LINK), 429);
});

test("the alias policy holds in its own workspace", async (t) => {
  const { owner, operator } = await startTeam(t);
  const put = (rules) => owner.call("PUT", "/v1/policy/aliases", rules);
  for (const [field, value] of [
    ["pattern", "(?=x)"],
    ["min_length", 0],
    ["max_length", 256],
    ["reserved_words", ["a\nb"]],
  ]) {
    assertProblem(await put({ [field]: value }), 422, { field });
  }
  const rules = { allowed: true, min_length: 3, max_length: 9, pattern: "[A-Za-z/]+", reserved_words: ["sale"] };
  assert.deepEqual((await put(rules)).body, rules);
  assert.deepEqual((await owner.get("/v1/policy")).body.aliases, rules);
  const { code } = await owner.create({ custom_alias: "sales" });
  for (const custom_alias of ["ab", "abcdefghij", "abc1", "SALE", "sale/now"]) {
    assertProblem(await owner.post("/v1/links", { ...LINK, custom_alias }), 422, { field: "custom_alias" });
    assertProblem(await owner.patch(linkPath(code), { custom_alias }), 422, { field: "custom_alias" });
    await operator.create({ custom_alias });
  }
  await put({ allowed: false });
  assertProblem(await owner.post("/v1/links", { ...LINK, custom_alias: "menu" }), 422, { field: "custom_alias" });
  await owner.create();
});

test("the audit log says who changed what, and cannot be changed", async (t) => {
  const { install, server, owner, operator } = await startTeam(t);
  const { key, id } = await makeKey(owner, { name: "CI" });
  const created = await server.api(key).post("/v1/links", { ...LINK, title: "Old", password: "open sesame" });
  await owner.call("PATCH", linkPath(created.body.code), { title: "New" }, { "x-request-id": "deploy-7" });
  assertProblem(await owner.patch(linkPath(created.body.code), { long_url: "ftp://example.com/" }), 422);
  await owner.create();

  const log = await items(owner, "/v1/audit");
  const [, edit, creation] = log;
  assert.deepEqual(log.map(({ action }) => action).slice(0, 4), [
    "link.created",
    "link.edited",
    "link.created",
    "key.created",
  ]);
  assert.deepEqual(
    [edit.user.id, edit.key, edit.request_id, edit.before.title, edit.after.title],
    [owner.id, null, "deploy-7", "Old", "New"],
  );
  assert.deepEqual(
    [creation.key, creation.request_id, creation.before, creation.after.title],
    [{ id, name: "CI" }, created.headers["x-request-id"], null, "Old"],
  );
  assert.doesNotMatch(JSON.stringify(log), new RegExp(`${key}|argon2|open sesame`));
  assert.deepEqual(await items(owner, `/v1/audit?subject_kind=link&subject_id=${edit.subject_id}`), [edit, creation]);
  assert.deepEqual(
    await items(owner, "/v1/audit?subject_kind=key"),
    log.filter(({ subject_kind }) => subject_kind === "key"),
  );
  const { next_cursor } = await owner.expect(200, "GET", "/v1/audit?limit=2");
  assert.deepEqual(await items(owner, `/v1/audit?cursor=${next_cursor}`), log.slice(2));
  assert.deepEqual(await items(operator, `/v1/audit?subject_kind=link&subject_id=${edit.subject_id}`), []);

  assertProblem(await owner.get("/v1/audit?scope=install"), 403);
  assert.deepEqual(tally((await items(operator, "/v1/audit?scope=install")).map(({ action }) => action)), {
    "user.created": 2,
  });
  for (const statement of ["UPDATE audit_log SET user_id = NULL", "DELETE FROM audit_log"]) {
    await assert.rejects(writeTo(install, statement), /append-only/);
  }
});

test("erasing a workspace leaves nothing of it, and its number is not used again", async (t) => {
  const { install, server, owner, operator } = await startTeam(t);
  const script = server.api((await makeKey(owner)).key);
  const invitation = await invite(owner, "viewer");
  const { code } = await script.create({ custom_alias: "menu" });
  // More entries than the erasing transaction itself deletes.
  const bulk = (await install.serve({ "limits.create_per_minute": 0 })).api(script.key);
  await inParallel(6, () => bulk.bulk(Array(1000).fill(LINK)));
  const kept = await operator.create();
  await owner.expect(204, "DELETE", `/v1/workspaces/${owner.workspace}`);

  assertProblem(await script.get("/v1/links"), 401);
  assertProblem(await preview(server, invitation), 404);
  assert.deepEqual(await owner.roles(), []);
  assertProblem(await operator.at({ workspace: owner.workspace }).get("/v1/links"), 403);
  await eventually(async () => assert.equal(await server.follow(`/${code}`), 404), { seconds: 60 });
  const entries = () => install.query(`SELECT COUNT(*) FROM audit_log WHERE workspace_id = ${owner.workspace}`);
  await eventually(async () => assert.equal(await entries(), "0"), { seconds: 60 });
  assert.equal(await server.follow(`/${kept.code}`), LINK.long_url);
  assertProblem(await operator.post("/v1/links", { ...LINK, custom_alias: code }), 409);
  assert.equal((await items(operator, "/v1/audit?scope=install"))[0].action, "workspace.erased");
  assert.ok((await operator.expect(201, "POST", "/v1/workspaces", { name: "team" })).id > owner.workspace);
});

test("operators add, find, promote and reset users", async (t) => {
  const { server, operator } = await startTeam(t);
  const fields = { email: "ana@example.org", name: "Ana 100%", password: PASSWORD };
  const { id } = await operator.expect(201, "POST", "/v1/users", fields);
  assertProblem(await operator.post("/v1/users", fields), 409, { field: "email" });
  for (const q of ["ANA", "%25"])
    assert.deepEqual(
      (await items(operator, `/v1/users?q=${q}`)).map((user) => user.id),
      [id],
    );

  const ana = (await logIn(server, fields.email)).at({ workspace: operator.workspace });
  await operator.expect(200, "PATCH", `/v1/users/${id}`, { operator: true });
  const key = server.api((await makeKey(ana, { role: "operator" })).key);
  await key.expect(200, "GET", "/v1/users");
  await operator.expect(200, "PATCH", `/v1/users/${id}`, { operator: false });
  assertProblem(await ana.get("/v1/users"), 403);
  assertProblem(await key.get("/v1/users"), 401);

  await operator.expect(200, "PATCH", `/v1/users/${id}`, { password: "a newer password" });
  assertProblem(await ana.get("/v1/me"), 401);
  await logIn(server, fields.email, { password: "a newer password" });
});

test("a key or a login that ends while its body is on the way writes nothing", async (t) => {
  const { server, owner } = await startTeam(t);
  const editor = await addMember(owner, "editor");
  const { id, key } = await makeKey(owner);
  const body = JSON.stringify(LINK);
  const begin = async (headers) => {
    const wire = await server.connect();
    // curto asks for the body once it has checked the caller.
    const head = requestText("POST /v1/links HTTP/1.1", {
      ...headers,
      Expect: "100-continue",
      "Content-Length": body.length,
    });
    assert.equal((await wire.exchange(head)).status, 100);
    return wire;
  };
  const asLogin = ({ cookies, me }) => ({
    Cookie: `curto_login=${cookies.curto_login}`,
    "X-CSRF-Token": me.csrf_token,
  });
  const wires = await Promise.all([{ Authorization: `Bearer ${key}` }, asLogin(editor), asLogin(owner)].map(begin));
  await owner.expect(204, "DELETE", `/v1/keys/${id}`);
  await editor.expect(204, "POST", "/v1/auth/logout");
  await sleep(1000);
  const replies = await Promise.all(wires.map((wire) => wire.exchange(body)));
  assert.deepEqual(
    replies.map(({ status }) => status),
    [401, 401, 201],
  );
  assert.equal((await owner.list()).length, 1);
});

test("an operator's reset of a password wins over a change that is under way", async (t) => {
  const { install, server, owner, operator } = await startTeam(t);
  const resetter = operator.at({ server: await install.serve() });
  let password = PASSWORD;
  for (const round of [1, 2, 3]) {
    const thief = await logIn(server, owner.me.user.email, { password });
    const change = thief.call("PUT", "/v1/me/password", {
      current_password: password,
      password: "the thief's password",
    });
    password = `the operator's password ${round}`;
    await Promise.all([change, resetter.expect(200, "PATCH", `/v1/users/${owner.id}`, { password })]);
  }
  await logIn(server, owner.me.user.email, { password });
});

test("only an operator erases a workspace whose domain others may have links on", async (t) => {
  const { owner, operator } = await startTeam(t);
  const inTeam = operator.at({ workspace: owner.workspace });
  const path = `/v1/workspaces/${owner.workspace}`;
  await inTeam.expect(201, "POST", "/v1/domains", { name: "go.example.org", shared: true });
  assertProblem(await owner.delete(path), 409, { detail: /go.example.org/ });
  await inTeam.expect(200, "PATCH", "/v1/domains/go.example.org", { shared: false });
  assertProblem(await owner.delete(path), 409);
  await operator.expect(204, "DELETE", path);
});

test("a whole number may be written with a point", async (t) => {
  const { owner } = await startTeam(t);
  const create = (type) => owner.post("/v1/links", `{"long_url": "https://example.com/", "redirect_type": ${type}}`);
  assert.equal((await create("301.0")).body.redirect_type, 301);
  for (const type of ["301.5", "1e30", '"301"', "true"])
    assertProblem(await create(type), 422, { field: "redirect_type", detail: /whole number/ });
});
