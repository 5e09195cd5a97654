import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import {
  addMember,
  logIn,
  PASSWORD,
  setupToken,
  startWithOperator,
  totp,
  totpStep,
  Visitor,
} from "./support/accounts.mjs";
import { assertProblem, binary, Install, inParallel, tally } from "./support/curto.mjs";
import { Server } from "./support/server.mjs";

const OPERATOR = "operator@example.org";
const LINK = { long_url: "https://example.com/" };
const statuses = (replies) => tally(replies.map(({ status }) => status));

async function turnOnTotp(visitor) {
  const { secret, uri, svg } = await visitor.expect(200, "POST", "/v1/me/totp", { password: PASSWORD });
  const step = totpStep();
  const { recovery_codes } = await visitor.expect(200, "POST", "/v1/me/totp/confirm", { code: totp(secret, step) });
  return { secret, uri, svg, step, recoveryCodes: recovery_codes };
}

test("only the printed link sets up an install, and only once", async (t) => {
  const install = await Install.create(t);
  const key = await install.key();
  const server = await install.serve();
  await server.api(key).create();
  const options = () => server.api().expect(200, "GET", "/v1/auth");
  assert.deepEqual(await options(), { setup_needed: true, signup_open: false, oidc: false });
  const setUp = (token, email) => new Visitor(server).post("/v1/auth/setup", { token, email, password: PASSWORD });
  for (const guess of ["guess", key]) assertProblem(await setUp(guess, OPERATOR), 403);

  const token = await setupToken(server);
  const replies = await inParallel(5, (index) => setUp(token, `user${index}@example.org`));
  assert.deepEqual(statuses(replies), { 201: 1, 409: 4 });
  assert.equal((await options()).setup_needed, false);
  const { user } = replies.find(({ status }) => status === 201).body;
  assert.equal(user.operator, true);
  assert.equal((await (await logIn(server, user.email)).list()).length, 1);

  const restarted = await install.serve();
  await restarted.stop();
  assert.doesNotMatch(restarted.log, /setup#/);
});

test("no log level hides the set-up link", async (t) => {
  const install = await Install.create(t, { listen: "127.0.0.1:0" });
  for (const level of ["warning", "error"]) {
    const child = spawn(
      binary,
      [
        "serve",
        "--log.level",
        level,
        ...Object.entries(install.settings).flatMap(([name, value]) => [`--${name}`, value]),
      ],
      { env: { CURTO_CONFIG: "/dev/null" } },
    );
    const server = new Server(child);
    // Such a server does not say where it listens.
    server.listening.catch(() => {});
    await setupToken(server).finally(() => server.stop());
  }
});

test("a login's cookie is hidden from scripts, other sites and redirects", async (t) => {
  const { install, server, operator } = await startWithOperator(t);
  const [plain] = (await new Visitor(server).logIn(OPERATOR)).headers["set-cookie"];
  for (const attribute of [/; HttpOnly/, /; SameSite=(Lax|Strict)/, /; Path=\/v1/]) assert.match(plain, attribute);
  assert.doesNotMatch(plain, /Secure|Domain/);
  const behindTls = await install.serve({ url: "https://s.example.org/s" });
  const [secure] = (await new Visitor(behindTls).logIn(OPERATOR)).headers["set-cookie"];
  for (const attribute of [/; Secure/, /; Path=\/s\/v1/]) assert.match(secure, attribute);

  const { code } = await operator.create();
  const redirect = await server.visit(`/${code}`, { cookie: plain.split(";")[0] });
  assert.deepEqual([redirect.status, redirect.headers["set-cookie"]], [302, undefined]);
});

test("another site cannot act with a login, nor log a browser in", async (t) => {
  const { server, operator } = await startWithOperator(t);
  const other = await logIn(server, OPERATOR);
  for (const token of [null, "guess", other.me.csrf_token]) {
    assertProblem(await operator.post("/v1/links", LINK, { "x-csrf-token": token }), 403, { field: "X-CSRF-Token" });
  }
  assert.deepEqual(await operator.list(), []);
  const asForm = { "content-type": "text/plain" };
  assertProblem(await new Visitor(server).post("/v1/auth/login", { email: OPERATOR, password: PASSWORD }, asForm), 400);
  assertProblem(await new Visitor(server).logIn("a".repeat(17_000)), 413, { detail: /16/ });
});

test("logins exist only on the default domain", async (t) => {
  const { server, operator } = await startWithOperator(t, { url: "https://s.example.org" });
  await operator.expect(201, "POST", "/v1/domains", { name: "go.example.org" });
  const onGo = { host: "go.example.org" };
  assertProblem(await operator.get("/v1/links", onGo), 401);
  assertProblem(await new Visitor(server).post("/v1/auth/login", { email: OPERATOR, password: PASSWORD }, onGo), 404);
});

test("a wrong password and an unknown address get the same answer", async (t) => {
  const { install, server } = await startWithOperator(t);
  const wrong = await new Visitor(server).logIn(OPERATOR, { password: "not the password" });
  assertProblem(wrong, 401);
  for (const email of ["unknown@example.org", "nul\u0000@example.org"]) {
    assert.deepEqual((await new Visitor(server).logIn(email)).body, wrong.body);
  }
  await logIn(server, " Operator@Example.ORG ");
  assert.match(await install.query("SELECT password_hash FROM users"), /^\$argon2id\$/);
});

test("guesses at one account are limited across nodes, and keep nobody else out", async (t) => {
  const { install, server, operator } = await startWithOperator(t);
  await addMember(operator, "editor");
  const nodes = [server, await install.serve()];
  const { address } = new Visitor(server);
  const guess = (node, password) => Object.assign(new Visitor(node), { address }).logIn(OPERATOR, { password });
  const replies = await inParallel(20, (index) => guess(nodes[index % 2], `guess number ${index}`));
  assert.deepEqual(statuses(replies), { 401: 10, 429: 10 });
  const refused = await guess(await install.serve(), PASSWORD);
  assertProblem(refused, 429);
  assert.ok(refused.headers["retry-after"] > 1);
  await logIn(server, "editor@example.org");
});

test("guesses from many addresses do not lock out a browser that has logged in before", async (t) => {
  const { server, operator } = await startWithOperator(t);
  const editor = await addMember(operator, "editor");
  const browserOf = ({ cookies: { curto_browser } }) =>
    Object.assign(new Visitor(server), { cookies: { curto_browser } });
  const known = browserOf(operator);
  for (let round = 0; round < 10; round++) {
    const replies = await inParallel(10, () => new Visitor(server).logIn(OPERATOR, { password: "a guess" }));
    assert.deepEqual(statuses(replies), { 401: 10 });
  }
  for (const stranger of [new Visitor(server), browserOf(editor)]) assertProblem(await stranger.logIn(OPERATOR), 429);
  assert.equal((await known.logIn(OPERATOR)).status, 200);
  assertProblem(await new Visitor(server).logIn(OPERATOR), 429);

  const password = "a newer password";
  await operator.expect(204, "PUT", "/v1/me/password", { current_password: PASSWORD, password });
  assertProblem(await known.logIn(OPERATOR, { password }), 429);
  assert.equal((await browserOf(operator).logIn(OPERATOR, { password })).status, 200);
  const withStolenCookie = await inParallel(12, () => browserOf(operator).logIn(OPERATOR, { password: "a guess" }));
  assert.deepEqual(statuses(withStolenCookie), { 401: 10, 429: 2 });
});

test("one network's guesses are limited over all accounts", async (t) => {
  const { server } = await startWithOperator(t);
  const from = (host) => Object.assign(new Visitor(server), { address: `2001:db8:ffff::${host}` });
  let tries = 0;
  while ((await from(++tries).logIn(`user${tries}@example.org`)).status === 401) assert.ok(tries < 200);
  await logIn(server, OPERATOR);
});

test("logging out and a new password end logins on every node", async (t) => {
  const { install, server, operator } = await startWithOperator(t);
  const second = await install.serve();
  const [leaving, stolen] = [await logIn(server, OPERATOR), await logIn(server, OPERATOR)];
  const copies = [leaving, stolen].map((visitor) => visitor.at({ server: second }));
  for (const copy of copies) await copy.page();
  await leaving.expect(204, "POST", "/v1/auth/logout");
  assert.deepEqual(Object.keys(leaving.cookies), ["curto_browser"]);
  assertProblem(await copies[0].get("/v1/links"), 401);

  const change = (fields) =>
    operator.call("PUT", "/v1/me/password", { current_password: PASSWORD, password: "a newer password", ...fields });
  assertProblem(await change({ current_password: "wrong" }), 422, { field: "current_password" });
  assertProblem(await change({ password: "short" }), 422, { field: "password" });
  await copies[1].page();
  assert.equal((await change()).status, 204);
  assertProblem(await copies[1].get("/v1/links"), 401);
  await operator.page();
  assertProblem(await new Visitor(server).logIn(OPERATOR), 401);
  await logIn(second, OPERATOR, { password: "a newer password" });
});

test("TOTP is off until it is confirmed, and each code works once across nodes", async (t) => {
  const { install, server, operator } = await startWithOperator(t);
  assertProblem(await operator.post("/v1/me/totp", { password: "wrong" }), 422, { field: "password" });
  await operator.expect(200, "POST", "/v1/me/totp", { password: PASSWORD });
  const earlier = await logIn(server, OPERATOR);
  const { secret, uri, svg, step, recoveryCodes } = await turnOnTotp(operator);
  assert.deepEqual([new URL(uri).host, new URL(uri).searchParams.get("secret")], ["totp", secret]);
  assert.match(svg, /<svg/);
  assertProblem(await earlier.get("/v1/me"), 401);
  assertProblem(await operator.post("/v1/me/totp", { password: PASSWORD }), 409);

  for (const code of [undefined, totp(secret, step), totp(secret, step + 20)]) {
    const visitor = new Visitor(server);
    assertProblem(await visitor.logIn(OPERATOR, { code }), 401, { field: "code" });
    assert.deepEqual(visitor.cookies, {});
  }
  const withoutPassword = await new Visitor(server).logIn(OPERATOR, { password: "wrong", code: recoveryCodes[0] });
  assert.deepEqual([withoutPassword.status, withoutPassword.body.field === "code"], [401, false]);

  const nodes = [server, await install.serve()];
  for (const code of [totp(secret, step + 1), recoveryCodes[0]]) {
    const replies = await inParallel(2, (index) => new Visitor(nodes[index]).logIn(OPERATOR, { code }));
    assert.deepEqual(statuses(replies), { 200: 1, 401: 1 });
  }

  assertProblem(await operator.post("/v1/me/totp/disable", { password: PASSWORD, code: recoveryCodes[0] }), 422, {
    field: "code",
  });
  await operator.expect(204, "POST", "/v1/me/totp/disable", { password: PASSWORD, code: recoveryCodes[1] });
  assert.equal((await logIn(server, OPERATOR)).me.user.totp, false);
});

test("guesses at a code are limited, from however many addresses and nodes", async (t) => {
  const { install, server, operator } = await startWithOperator(t);
  const { secret, step } = await turnOnTotp(operator);
  const nodes = [server, await install.serve()];
  const guess = (index, code) => new Visitor(nodes[index % 2]).logIn(OPERATOR, { code });
  for (let index = 0; index < 12; index++) {
    await guess(index, totp(secret, step - 100 - index));
    // The right password alone must not clear the count.
    await guess(index);
  }
  assertProblem(await guess(0, totp(secret, step + 1)), 429);
});

test("sign-up is closed by default; open, it gives a workspace that no command mistakes for another", async (t) => {
  const { install, server } = await startWithOperator(t);
  assertProblem(await new Visitor(server).signUp("new@example.org"), 403);
  const open = await install.serve({ "accounts.signup": true });
  const visitor = new Visitor(open);
  assertProblem(await visitor.signUp("not an address"), 422, { field: "email" });
  assertProblem(await visitor.signUp("new@example.org", { password: "short" }), 422, { field: "password" });
  assertProblem(await visitor.signUp("OPERATOR@example.org"), 409, { field: "email" });
  assert.equal((await visitor.signUp("new@example.org")).status, 201);
  assert.deepEqual([visitor.me.user.operator, visitor.me.workspaces.map(({ role }) => role)], [false, ["owner"]]);

  const squatted = await visitor.expect(201, "POST", "/v1/workspaces", { name: "sales" });
  const real = await open.api(await install.key({ workspace: "sales" })).expect(200, "GET", "/v1/workspace");
  assert.notEqual(real.id, squatted.id);
});

test("curto user adds a user, and resets a password and TOTP", async (t) => {
  const install = await Install.create(t);
  const first = await install.output(["user", "add", OPERATOR, "--operator"]);
  const server = await install.serve();
  const operator = await logIn(server, OPERATOR, { password: first });
  assert.deepEqual([operator.me.user.operator, await operator.roles()], [true, ["default operator"]]);
  assert.equal((await operator.get("/v1/auth")).body.setup_needed, false);
  const password = await install.output(["user", "add", "ana@example.org", "--workspace", "team", "--role", "viewer"]);
  assert.deepEqual(await (await logIn(server, "ana@example.org", { password })).roles(), ["team viewer"]);

  await operator.expect(204, "PUT", "/v1/me/password", { current_password: first, password: PASSWORD });
  await turnOnTotp(operator);
  const second = await install.output(["user", "reset", OPERATOR]);
  assertProblem(await operator.get("/v1/me"), 401);
  assertProblem(await new Visitor(server).logIn(OPERATOR, { password: second }), 401, { field: "code" });
  await logIn(server, OPERATOR, { password: await install.output(["user", "reset", OPERATOR, "--no-totp"]) });
  for (const args of [
    ["reset", "unknown@example.org"],
    ["add", OPERATOR],
  ]) {
    const { status, stdout } = await install.run(["user", ...args]);
    assert.deepEqual([status, stdout], [1, ""]);
  }
});
