import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertProblem, eventually, inParallel, linkPath, startCurto } from "./support/curto.mjs";

const HOME = "https://example.com/";

test("an edit changes the fields given and no others, and null clears one", async (t) => {
  const { api } = await startCurto(t);
  const link = await api.create({ title: "Old", tags: ["a"], expires_at: "2040-06-01T09:00:00Z", redirect_type: 307 });
  const edited = await api.edit(link.code, { title: "New" });
  assert.deepEqual(edited, { ...link, title: "New" });
  const cleared = await api.edit(link.code, { expires_at: null, tags: [] });
  assert.deepEqual(cleared, { ...edited, expires_at: null, tags: [] });
  assert.deepEqual(await api.link(link.code), cleared);
});

test("a refused edit changes nothing", async (t) => {
  const { api } = await startCurto(t);
  await api.create({ custom_alias: "taken" });
  const link = await api.create();
  for (const [field, value, status] of [
    ["long_url", "http://localhost/", 422],
    ["long_url", null, 422],
    ["custom_alias", "admin", 422],
    ["custom_alias", "taken", 409],
    ["status", "taken_down", 422],
    ["status", "paused", 422],
    ["redirect_type", 200, 422],
    ["titel", "New", 422],
  ]) {
    assertProblem(await api.patch(linkPath(link.code), { title: "New", [field]: value }), status, { field });
  }
  assert.deepEqual(await api.link(link.code), link);
});

test("a renamed link keeps its old codes and its clicks, and changes reach all of them", async (t) => {
  const { api, server } = await startCurto(t);
  const { code } = await api.create();
  await server.visit(`/${code}`);
  await api.edit(code, { custom_alias: "first" });
  assert.equal((await api.edit("first", { custom_alias: "a/second" })).short_url, `${server.origin}/a/second`);
  const followAll = () => Promise.all([code, "first", "a/second"].map((each) => server.follow(`/${each}`)));
  assert.deepEqual(await followAll(), [HOME, HOME, HOME]);
  await eventually(async () => assert.equal((await api.link("a/second")).clicks, 4));
  assert.deepEqual(await api.codes(), ["a/second"]);
  assertProblem(await api.post("/v1/links", { long_url: HOME, custom_alias: "first" }), 409);

  await api.edit("a/second", { long_url: `${HOME}new`, custom_alias: "first" });
  assert.deepEqual(await followAll(), Array(3).fill(`${HOME}new`));
  assert.deepEqual(await api.codes(), ["first"]);
  await api.remove("first");
  assert.deepEqual(await followAll(), [404, 404, 404]);
});

test("a disabled link is not found until it is active again", async (t) => {
  const { api, server } = await startCurto(t);
  const { code } = await api.create();
  assert.equal(await server.follow(`/${code}`), HOME);
  assert.equal((await api.edit(code, { status: "disabled" })).status, "disabled");
  assert.equal((await api.edit(code, { title: "Still off" })).status, "disabled");
  assert.equal(await server.follow(`/${code}`), 404);
  await api.edit(code, { status: "active" });
  assert.equal(await server.follow(`/${code}`), HOME);
});

test("a deleted link is gone until its workspace brings it back", async (t) => {
  const { api, server } = await startCurto(t);
  const { code } = await api.create({ title: "Menu", tags: ["food"] });
  await server.visit(`/${code}`);
  await api.remove(code);
  assert.equal(await server.follow(`/${code}`), 404);
  for (const call of [["GET"], ["DELETE"], ["PATCH", { title: "New" }]]) {
    assertProblem(await api.call(call[0], linkPath(code), call[1]), 404);
  }
  for (const query of [{}, { tag: "food" }, { q: "menu" }, { sort: "clicks" }]) {
    assert.deepEqual(await api.codes(query), []);
  }
  assert.deepEqual(await api.codes({ status: "deleted" }), [code]);

  assert.equal((await api.edit(code, { status: "active" })).title, "Menu");
  assert.equal(await server.follow(`/${code}`), HOME);
  assert.deepEqual(await api.codes({ tag: "food" }), [code]);
  await eventually(async () => assert.equal((await api.link(code)).clicks, 2));
});

test("a link expires though it is cached, is swept, and comes back with a later expiry", async (t) => {
  const { api, server, install } = await startCurto(t);
  const { code } = await api.create();
  assert.equal(await server.follow(`/${code}`), HOME);
  const expiry = new Date(Date.now() + 1000);
  await api.edit(code, { expires_at: expiry });
  await server.visit(`/${code}`);
  await sleep(Math.max(0, expiry - Date.now()) + 20);
  assert.equal(await server.follow(`/${code}`), 404);
  assert.equal((await api.link(code)).status, "expired");
  assert.deepEqual(await api.codes({ status: "active" }), []);
  await eventually(async () => assert.equal(await install.query("SELECT status FROM links"), "expired"));
  assert.deepEqual(await api.codes({ status: "expired" }), [code]);

  assertProblem(await api.patch(linkPath(code), { status: "active" }), 422, { field: "expires_at" });
  assert.equal((await api.edit(code, { expires_at: "2040-06-01T09:00:00Z" })).status, "active");
  assert.equal(await server.follow(`/${code}`), HOME);
});

test("another workspace's link does not exist", async (t) => {
  const { server, install } = await startCurto(t);
  const [own, other] = await inParallel(2, async (i) => server.api(await install.key({ workspace: `team${i}` })));
  const { code } = await own.create({ title: "Menu", tags: ["food"] });
  await server.visit(`/${code}`);
  await eventually(async () => assert.equal((await own.stats()).clicks, 1));

  const { body: absent } = await other.get(linkPath("absent"));
  for (const [method, path, body] of [
    ["GET", linkPath(code)],
    ["GET", `${linkPath(code)}/stats`],
    ["PATCH", linkPath(code), { status: "disabled" }],
    ["DELETE", linkPath(code)],
  ]) {
    assert.deepEqual((await other.call(method, path, body)).body, absent);
  }
  for (const query of [{}, { q: "menu" }, { tag: "food" }, { sort: "clicks" }]) {
    assert.deepEqual(await other.list(query), []);
  }
  assert.equal((await other.stats()).clicks, 0);
  assert.equal(await server.follow(`/${code}`), HOME);
});

test("pages hold every link once, newest first, while links are being added", async (t) => {
  const { api } = await startCurto(t);
  const oldest = await api.create();
  await sleep(2);
  const codes = [oldest, ...(await api.bulk(Array(29).fill({ long_url: HOME })))].map((link) => link.code);
  const newestFirst = await api.codes({ limit: 7 });
  assert.deepEqual([...newestFirst].sort(), codes.sort());
  assert.equal(newestFirst.at(-1), oldest.code);
  assert.deepEqual(await api.codes({ limit: 7, sort: "oldest" }), [...newestFirst].reverse());

  const first = await api.page({ limit: 15 });
  await api.create();
  const second = await api.page({ limit: 15, cursor: first.next_cursor });
  assert.deepEqual(
    [...first.items, ...second.items].map((link) => link.code),
    newestFirst,
  );
  assert.equal(second.next_cursor, null);
});

test("links sort by clicks, down to those with none", async (t) => {
  const { api, server } = await startCurto(t);
  for (const clicks of [1, 3, 0, 4, 2]) {
    await api.create({ custom_alias: `n${clicks}` });
    await inParallel(clicks, () => server.visit(`/n${clicks}`));
  }
  await eventually(async () => {
    assert.deepEqual(await api.codes({ sort: "clicks", limit: 2 }), ["n4", "n3", "n2", "n1", "n0"]);
  });
});

test("search finds words in the code, title, tags and destination, and filters combine", async (t) => {
  const { api } = await startCurto(t);
  await api.create({ custom_alias: "lunch", title: "Große Karte", tags: ["food", "spring"] });
  await api.create({ custom_alias: "deal", title: `50% "off"`, tags: ["spring"], long_url: `${HOME}shoes_red` });
  await api.create({ custom_alias: "jobs", title: "Équipe 日本", long_url: `${HOME}shoes-red` });
  await api.edit("jobs", { status: "disabled" });
  for (const [query, codes] of [
    [{ q: "UNC" }, ["lunch"]],
    [{ q: "karte große" }, ["lunch"]],
    [{ q: "éQUIPE" }, ["jobs"]],
    [{ q: "日本" }, ["jobs"]],
    [{ q: "food" }, ["lunch"]],
    [{ q: "shoes" }, ["deal", "jobs"]],
    [{ q: "shoes_red" }, ["deal"]],
    [{ q: "%" }, ["deal"]],
    [{ q: '"off"' }, ["deal"]],
    [{ q: "' OR 1=1 --" }, []],
    [{ q: "sho*" }, []],
    [{ tag: "spring" }, ["deal", "lunch"]],
    [{ tag: "spr" }, []],
    [{ tag: "spring", q: "shoes" }, ["deal"]],
    [{ status: "disabled" }, ["jobs"]],
    [{ status: "active", q: "shoes" }, ["deal"]],
  ]) {
    assert.deepEqual((await api.codes({ ...query, limit: 1 })).sort(), codes, JSON.stringify(query));
  }

  await api.edit("lunch", { title: "Small menu", tags: ["autumn"] });
  for (const query of [{ q: "karte" }, { tag: "food" }]) assert.deepEqual(await api.codes(query), []);
  for (const query of [{ q: "small" }, { tag: "autumn" }]) assert.deepEqual(await api.codes(query), ["lunch"]);
});

test("a bad list parameter is refused by name", async (t) => {
  const { api } = await startCurto(t);
  for (const pair of [
    "limit=0",
    "limit=1e9",
    "limit=100000",
    "sort=size",
    "status=odd",
    "cursor=abc",
    "q=%FF",
    "q=%00",
    "page=2",
  ]) {
    const { status, body } = await api.get(`/v1/links?${pair}`);
    assert.ok(status === 400 || status === 422, `${status} to ${pair}`);
    assert.equal(body.field, pair.split("=")[0]);
  }
});
