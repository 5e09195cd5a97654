import assert from "node:assert/strict";
import { test } from "node:test";
import { BROWSER, eventually, inParallel, linkPath, requestText, startCurto, tally } from "./support/curto.mjs";

const to = (number) => `https://example.com/${number}`;
const statuses = (replies) => tally(replies.map((reply) => reply.status));

test("of 20 creates of one alias, one wins", async (t) => {
  const { api, server } = await startCurto(t);
  const replies = await inParallel(20, (i) => api.post("/v1/links", { custom_alias: "sale", long_url: to(i) }));
  assert.deepEqual(statuses(replies), { 201: 1, 409: 19 });
  assert.equal(await server.follow("/sale"), to(replies.findIndex((reply) => reply.status === 201)));
});

test("of renames and creates that want one alias, on two servers, one wins", async (t) => {
  const { api, install, key } = await startCurto(t);
  const apis = [api, (await install.serve()).api(key)];
  const links = await inParallel(10, (i) => api.create({ long_url: to(i) }));
  const replies = await inParallel(20, (i) =>
    i < 10
      ? apis[i % 2].patch(linkPath(links[i].code), { custom_alias: "sale" })
      : apis[i % 2].post("/v1/links", { custom_alias: "sale", long_url: to(i) }),
  );
  assert.equal(statuses(replies)[409], 19);
  assert.equal((await api.link("sale")).long_url, to(replies.findIndex((reply) => reply.status < 300)));
});

test("of two workspaces that want spellings of one alias, one wins", async (t) => {
  const { api, install } = await startCurto(t);
  const other = (await install.serve()).api(await install.key({ workspace: "other" }));
  await inParallel(20, async (i) => {
    const replies = await Promise.all([
      api.post("/v1/links", { custom_alias: `sale${i}`, long_url: to(i) }),
      other.post("/v1/links", { custom_alias: `SALE${i}!`, long_url: to(i) }),
    ]);
    assert.deepEqual(statuses(replies), { 201: 1, 409: 1 });
  });
});

test("200 creates on two servers get 200 codes, each leading to its own destination on both", async (t) => {
  const { server, install, key } = await startCurto(t);
  const servers = [server, await install.serve()];
  const links = await inParallel(200, (i) => servers[i % 2].api(key).create({ long_url: to(i) }));
  assert.equal(new Set(links.map((link) => link.code)).size, 200);
  for (const each of servers)
    await inParallel(200, async (i) => assert.equal(await each.follow(`/${links[i].code}`), to(i)));
});

test("20 creates with one idempotency key, or with reuse_existing, make one link", async (t) => {
  const { api, install, key } = await startCurto(t);
  const apis = [api, (await install.serve()).api(key)];
  for (const fields of [
    { long_url: to(1), idempotency_key: "order-1" },
    { long_url: to(2), reuse_existing: true },
  ]) {
    const replies = await inParallel(20, (i) => apis[i % 2].post("/v1/links", fields));
    assert.deepEqual(tally(replies.map((reply) => reply.body.code)), { [replies[0].body.code]: 20 });
  }
  assert.equal((await api.list()).length, 2);
});

test("edits of different fields all hold", async (t) => {
  const { api } = await startCurto(t);
  const { code } = await api.create();
  const changes = { title: "Menu", tags: ["food"], redirect_type: 307, forward_query: false, long_url: to(1) };
  await Promise.all(Object.entries(changes).map(([name, value]) => api.edit(code, { [name]: value })));
  const link = await api.link(code);
  assert.deepEqual(link, { ...link, ...changes });
});

test("after racing edits and visits, the redirect agrees with the store", async (t) => {
  const { api, server } = await startCurto(t);
  const { code } = await api.create();
  for (let round = 0; round < 10; round++) {
    await inParallel(20, (i) => (i % 2 ? server.visit(`/${code}`) : api.edit(code, { long_url: to(`${round}-${i}`) })));
    assert.equal(await server.follow(`/${code}`), (await api.link(code)).long_url);
  }
});

test("1,000 visits over 50 connections count exactly 1,000", async (t) => {
  const { api, server, install, key } = await startCurto(t);
  const { code } = await api.create();
  const visit = requestText(`GET /${code} HTTP/1.1`, { "User-Agent": BROWSER });
  await inParallel(50, async () => {
    const wire = await server.connect();
    for (let i = 0; i < 20; i++) assert.equal((await wire.exchange(visit)).status, 302);
  });
  await eventually(async () => assert.equal((await api.stats(code)).clicks, 1000));
  await server.stop();
  assert.equal((await (await install.serve()).api(key).stats(code)).clicks, 1000);
});

test("1,000 concurrent requests for a cold code cause one read of the store", async (t) => {
  const { api, install, key, server: first } = await startCurto(t, { redis: undefined });
  await api.create({ custom_alias: "cold" });
  await first.stop();
  const server = await install.serve({ threads: 4 });
  const wires = [];
  while (wires.length < 1000) wires.push(await server.connect());
  const reads = () => server.metric("curto_primary_reads_total", key);

  for (const [code, status] of Object.entries({ cold: 302, missing: 404 })) {
    const before = await reads();
    // While the server is held, the kernel keeps the requests, so that all are there when it goes on.
    server.child.kill("SIGSTOP");
    await Promise.all(wires.map((wire) => wire.send(requestText(`GET /${code} HTTP/1.1`))));
    server.child.kill("SIGCONT");
    assert.deepEqual(statuses(await Promise.all(wires.map((wire) => wire.reply()))), { [status]: 1000 });
    assert.equal((await server.visit(`/${code}`)).status, status);
    assert.equal((await reads()) - before, 1, code);
  }
});
