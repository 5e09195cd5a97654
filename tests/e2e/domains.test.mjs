import assert from "node:assert/strict";
import { test } from "node:test";
import { assertProblem, BROWSER, eventually, inParallel, sqliteOnly, startCurto, tally } from "./support/curto.mjs";
import { hasCaddy, startCaddy } from "./support/servers/caddy.mjs";
import { startDns } from "./support/servers/dns.mjs";
import { startSite } from "./support/site.mjs";

const GO = "go.example.org";
const ON_GO = { host: GO };
const AT_GO = `/v1/domains/${GO}`;
const HOME = "https://example.com/";

async function start(t, settings) {
  const dns = await startDns(t);
  const curto = await startCurto(t, { url: "https://s.example.org", "domains.resolver": dns.address, ...settings });
  const owner = async (workspace) => curto.server.api(await curto.install.key({ workspace, role: "owner" }));
  const prove = async (api, name = GO) => {
    const { proof } = await add(api, { name });
    await dns.addText(proof.name, proof.value);
    return await verify(api, name);
  };
  return { ...curto, dns, owner, prove };
}

const add = (api, fields) => api.expect(201, "POST", "/v1/domains", { name: GO, ...fields });
const verify = (api, name = GO) => api.expect(200, "POST", `/v1/domains/${name}/verify`);
const names = async (api) => (await api.expect(200, "GET", "/v1/domains")).items.map(({ name }) => name);
const ask = async (server, name) => (await server.api().get(`/v1/tls/ask?domain=${name}`)).status;
const createOnGo = (api, alias) => api.post("/v1/links", { long_url: HOME, domain: GO, custom_alias: alias });

test("the same code on two domains is two links", async (t) => {
  const { api, server } = await start(t);
  assert.equal((await add(api)).status, "active");
  await api.create({ custom_alias: "menu", long_url: `${HOME}default` });
  const link = await api.create({ custom_alias: "menu", long_url: `${HOME}go`, domain: GO });
  assert.deepEqual([link.short_url, link.domain], [`https://${GO}/menu`, GO]);
  for (const host of [GO, "GO.Example.ORG:443", `${GO}.`])
    assert.equal(await server.follow("/menu", { host }), `${HOME}go`);

  assert.ok((await api.list({ q: link.short_url })).some(({ domain }) => domain === GO));

  const path = `/v1/links/menu?domain=${GO}`;
  await eventually(async () => assert.equal((await api.get(path)).body.clicks, 3));
  await api.expect(200, "PATCH", path, { long_url: `${HOME}new` });
  assert.equal(await server.follow("/menu", ON_GO), `${HOME}new`);
  await api.expect(204, "DELETE", path);
  assert.equal(await server.follow("/menu", ON_GO), 404);
  assert.equal((await api.link("menu")).clicks, 0);
  for (const host of ["s.example.org", "unknown.example.org"])
    assert.equal(await server.follow("/menu", { host }), `${HOME}default`);
});

test("a password form on a custom domain posts to that domain", async (t) => {
  const { api, server } = await start(t);
  await add(api);
  await api.create({ custom_alias: "menu", long_url: `${HOME}default` });
  await api.create({ custom_alias: "menu", long_url: `${HOME}secret`, domain: GO, password: "open sesame" });
  const form = (await server.visit("/menu", ON_GO)).text.match(/<form[^>]*>/)[0];
  const action = new URL(form.match(/action="([^"]*)"/)?.[1] ?? "", `https://${GO}/menu`);
  assert.equal(action.host, GO);
  const headers = { ...ON_GO, "user-agent": BROWSER, "content-type": "application/x-www-form-urlencoded" };
  const reply = await server.request("POST", action.pathname, { headers, body: "password=open+sesame" });
  assert.deepEqual([reply.status, reply.headers.location], [303, `${HOME}secret`]);
});

test("the path of the setting url holds on a custom domain", async (t) => {
  const { api, server } = await start(t, { url: "https://s.example.org/s" });
  await add(api);
  assert.equal((await createOnGo(api, "menu")).body.short_url, `https://${GO}/s/menu`);
  assert.equal(await server.follow("/s/menu", ON_GO), HOME);
});

test("neither the server nor a command starts with the setting url on a custom domain", async (t) => {
  const { api, install } = await start(t);
  await add(api);
  for (const command of [["serve", "--listen", "127.0.0.1:0"], ["shorten", HOME], ["export"]]) {
    const { status, stderr } = await install.run(command, { settings: { url: `https://${GO}:8443` } });
    assert.equal(status, 1);
    assert.match(stderr, /url names the custom domain go\.example\.org/);
  }
});

test("no link and no landing leads to a custom domain", async (t) => {
  const { api, owner } = await start(t);
  await add(api);
  const other = await owner("other");
  const { code } = await other.create();
  for (const url of [`https://${GO}/two`, "http://GO.example.org./two"]) {
    assertProblem(await other.post("/v1/links", { long_url: url }), 422, { field: "long_url" });
    assertProblem(await other.patch(`/v1/links/${code}`, { long_url: url }), 422, { field: "long_url" });
    assertProblem(await api.patch(AT_GO, { not_found_url: url }), 422, { field: "not_found_url" });
  }
  for (const url of ["https://s.example.org/", "https://new.example.org/", "javascript:alert(1)", "http://10.0.0.1/"]) {
    assertProblem(await api.post("/v1/domains", { name: "new.example.org", root_url: url }), 422, {
      field: "root_url",
    });
  }
});

test("a claim has no effect until its own record is found", async (t) => {
  const { api, server, dns, owner } = await start(t);
  const [acme, rival] = [await owner("acme"), await owner("rival")];
  await api.create({ custom_alias: "menu" });
  const rivals = await add(rival, { root_url: `${HOME}rival` });
  const { status, proof } = await add(acme, { root_url: `${HOME}acme` });
  assert.deepEqual([status, proof.name], ["pending", `_curto.${GO}`]);
  assert.notEqual(proof.value, rivals.proof.value);
  assert.match((await verify(acme)).proof.problem, /no TXT record/);

  assertProblem(await createOnGo(acme), 422, { field: "domain" });
  assert.equal(await server.follow("/menu", ON_GO), HOME);
  assert.equal(await server.follow("/", ON_GO), await server.follow("/"));
  assert.equal(await ask(server, GO), 404);
  await api.create({ long_url: `https://${GO}/` });

  await dns.addText(proof.name, proof.value.slice(0, 20), proof.value.slice(20));
  assert.match((await verify(rival)).proof.problem, /value/);
  assert.equal((await verify(acme)).status, "active");
  assert.equal(await server.follow("/", ON_GO), `${HOME}acme`);
  assert.equal(await server.follow("/menu", ON_GO), 404);
  assert.equal((await createOnGo(acme)).status, 201);

  await dns.addText(proof.name, rivals.proof.value);
  assert.match((await verify(rival)).proof.problem, /in use/);
  assertProblem(await createOnGo(rival), 422, { field: "domain" });
});

test("a worker finds the record by itself, through a CNAME, and outlasts a DNS outage", async (t) => {
  const { dns, owner } = await start(t);
  const acme = await owner("acme");
  await dns.kill();
  const { proof } = await add(acme);
  assert.match((await verify(acme)).proof.problem, /no answer/);
  await dns.addText("proofs.example.org", proof.value);
  await dns.addAlias(proof.name, "proofs.example.org");
  await eventually(async () => assert.equal((await acme.get(AT_GO)).body.status, "active"));
});

test("of several workspaces that prove one name at once, one gets it", async (t) => {
  const { dns, owner } = await start(t);
  const owners = await inParallel(4, (index) => owner(`team${index}`));
  for (const { proof } of await Promise.all(owners.map((api) => add(api)))) await dns.addText(proof.name, proof.value);
  const domains = await Promise.all(owners.map((api) => verify(api)));
  assert.deepEqual(tally(domains.map(({ status }) => status)), { active: 1, pending: 3 });
});

test("a removed domain answers 404, comes back with its links, and never gives their codes away", async (t) => {
  const { api, server, owner, prove } = await start(t);
  const [acme, buyer] = [await owner("acme"), await owner("buyer")];
  await api.create({ custom_alias: "menu", long_url: `${HOME}default` });
  await prove(acme);
  await acme.expect(200, "PATCH", AT_GO, { root_url: HOME, not_found_url: HOME });
  await createOnGo(acme, "menu");
  assert.equal(await server.follow("/menu", ON_GO), HOME);

  await acme.expect(204, "DELETE", AT_GO);
  for (const path of ["/menu", "/menu+", "/", "/other"]) assert.equal(await server.follow(path, ON_GO), 404, path);
  assertProblem(await createOnGo(acme), 422, { field: "domain" });
  assert.equal(await ask(server, GO), 404);
  await add(acme);
  assert.equal((await verify(acme)).status, "active");
  assert.equal(await server.follow("/menu", ON_GO), HOME);

  await api.expect(204, "DELETE", AT_GO);
  assert.equal((await prove(buyer)).status, "active");
  for (const path of ["/menu", "/menu+"]) assert.equal(await server.follow(path, ON_GO), 404, path);
  assertProblem(await createOnGo(buyer, "menu"), 409);
});

test("another workspace's domain is as good as unknown, until an operator shares it", async (t) => {
  const { api, server, owner } = await start(t);
  const acme = await owner("acme");
  const unknown = (await createOnGo(acme)).body;
  await add(api);
  assert.deepEqual((await createOnGo(acme)).body, unknown);
  assert.deepEqual(await names(acme), ["s.example.org"]);
  for (const reply of [acme.get(AT_GO), acme.patch(AT_GO, {}), acme.delete(AT_GO), acme.post(`${AT_GO}/verify`)]) {
    assertProblem(await reply, 404);
  }

  await api.expect(200, "PATCH", AT_GO, { shared: true });
  assert.deepEqual(await names(acme), ["s.example.org", GO]);
  assert.equal((await createOnGo(acme, "menu")).status, 201);
  assertProblem(await acme.patch(AT_GO, { root_url: HOME }), 403);
  assertProblem(await acme.delete(AT_GO), 403);
  assertProblem(await acme.post("/v1/domains", { name: "mine.example.org", shared: true }), 403);

  await api.expect(200, "PATCH", AT_GO, { shared: false });
  assertProblem(await createOnGo(acme), 422, { field: "domain" });
  assert.equal(await server.follow("/menu", ON_GO), HOME);
});

test("an editor cannot give a domain a landing, nor an owner remove one that was shared", async (t) => {
  const { api, server, install, owner, prove } = await start(t);
  const editor = server.api(await install.key({ workspace: "holder" }));
  assertProblem(await editor.post("/v1/domains", { name: GO, root_url: HOME }), 403);
  const holder = await owner("holder");
  await prove(holder);
  for (const shared of [true, false]) await api.expect(200, "PATCH", AT_GO, { shared });
  assertProblem(await holder.delete(AT_GO), 403, { detail: /only an operator/ });
});

test("each domain names where its root and its unknown codes lead, on every node", async (t) => {
  const { api, install, owner } = await start(t);
  const edge = await install.serve({ roles: "redirect" });
  await add(api, { root_url: `${HOME}go`, not_found_url: `${HOME}lost` });
  await eventually(async () => assert.equal(await edge.follow("/", ON_GO), `${HOME}go`));
  assert.equal(await edge.follow("/nothing", ON_GO), `${HOME}lost`);
  assert.equal(await edge.follow("/nothing"), 404);
  assert.deepEqual([await ask(edge, GO), await ask(edge, "s.example.org"), await ask(edge, "")], [204, 204, 404]);

  const standard = "/v1/domains/s.example.org";
  assertProblem(await (await owner("acme")).patch(standard, { not_found_url: HOME }), 403);
  assertProblem(await api.delete(standard), 422);
  await api.expect(200, "PATCH", AT_GO, { not_found_url: null });
  await api.expect(200, "PATCH", standard, { not_found_url: HOME });
  await eventually(async () => assert.equal(await edge.follow("/nothing"), HOME));
  assert.equal(await edge.follow("/nothing", ON_GO), 404);
  assert.equal(await edge.follow("/", ON_GO), `${HOME}go`);
});

test("names are stored in punycode, listed in pages, and refused unless they are host names", async (t) => {
  const { api, server, owner } = await start(t);
  const books = "xn--bcher-kva.example.org";
  assert.equal((await add(api, { name: "Bücher.Example.org." })).name, books);
  await api.create({ custom_alias: "menu", domain: "bücher.example.org" });
  assert.equal(await server.follow("/menu", { host: books }), HOME);
  assert.equal((await api.get("/v1/domains/b%C3%BCcher.example.org")).body.name, books);
  for (const name of [books, "s.example.org"]) assertProblem(await api.post("/v1/domains", { name }), 409);
  const bad = ["", "https://a.example.org", "a.example.org:80", "*.example.org", "a..example.org", "192.0.2.1"];
  for (const name of [...bad, `${"a".repeat(64)}.example.org`, null]) {
    assertProblem(await api.post("/v1/domains", { name }), 422, { field: "name" });
  }

  const acme = await owner("acme");
  assertProblem(await acme.post("/v1/domains", { name: "go.internal" }), 422, { field: "name" });
  await add(api, { name: "b.example.org", shared: true });
  for (const name of ["c.example.org", "a.example.org"]) await add(acme, { name });
  const first = (await acme.get("/v1/domains?limit=2")).body;
  const second = (await acme.get(`/v1/domains?limit=2&cursor=${first.next_cursor}`)).body;
  assert.deepEqual(
    [...first.items, ...second.items].map(({ name }) => name[0]),
    ["s", "a", "b", "c"],
  );
  assert.equal(second.next_cursor, null);
});

test(
  "Caddy gets certificates for curto's domains and no others",
  hasCaddy ? sqliteOnly : { skip: "needs Caddy" },
  async (t) => {
    const { api, server, owner } = await start(t);
    const caddy = await startCaddy(t, `127.0.0.1:${server.port}`);
    await api.create({ custom_alias: "menu", long_url: `${HOME}default` });
    assert.equal((await caddy.visit("s.example.org", "/menu")).headers.location, `${HOME}default`);
    await add(await owner("acme"));
    await assert.rejects(caddy.visit(GO, "/menu"), /tlsv1 alert/);
    await add(api);
    await createOnGo(api, "menu");
    assert.equal((await caddy.visit(GO, "/menu")).headers.location, HOME);
  },
);

test("changes are audited, quotas hold, and erasing a workspace clears its domains and webhooks", async (t) => {
  const { api, server, install, owner, prove } = await start(t, { "fetch.allow": "127.0.0.1" });
  const acme = await owner("acme");
  const id = await install.query("SELECT MAX(id) FROM workspaces");
  await api.expect(200, "PUT", `/v1/workspaces/${id}/quotas`, { domains: 2, webhooks: 1 });
  await prove(acme);
  await acme.expect(200, "PATCH", AT_GO, { root_url: HOME });
  await add(acme, { name: "later.example.org" });
  assertProblem(await acme.post("/v1/domains", { name: "third.example.org" }), 403, { detail: /quota/ });
  const hook = { url: `${(await startSite(t)).url}/hidden` };
  await acme.expect(201, "POST", "/v1/webhooks", hook);
  assertProblem(await acme.post("/v1/webhooks", hook), 403, { detail: /quota/ });

  const log = await acme.get("/v1/audit?limit=5");
  assert.deepEqual(
    log.body.items.map(({ action }) => action),
    ["webhook.created", "domain.added", "domain.edited", "domain.verified", "domain.added"],
  );
  assert.doesNotMatch(log.text, /hidden/);

  await createOnGo(acme);
  await api.expect(204, "DELETE", `/v1/workspaces/${id}`);
  const counts = ["domain_claims", "webhooks", "webhook_deliveries"].map((table) => `(SELECT COUNT(*) FROM ${table})`);
  await eventually(async () => assert.equal(await install.query(`SELECT ${counts.join(" + ")}`), "0"));
  await eventually(async () => assert.equal(await server.follow("/", ON_GO), 404));
});
