import assert from "node:assert/strict";
import { test } from "node:test";
import { assertProblem, Install, linkPath, startCurto } from "./support/curto.mjs";

const long_url = "https://example.com/page";

test("a create answers with the link, at both of its paths", async (t) => {
  const { api, server } = await startCurto(t);
  for (const path of ["/v1/links", "/links"]) {
    const { status, body: link } = await api.post(path, { long_url });
    assert.equal(status, 201);
    assert.match(link.code, /^[0-9A-Za-z]{7}$/);
    const short_url = `${server.origin}/${link.code}`;
    assert.deepEqual(link, { ...link, short_url, long_url, expires_at: null, status: "active", clicks: 0 });
    assert.ok(Math.abs(Date.parse(link.created_at) - Date.now()) < 60_000, link.created_at);
    assert.deepEqual(await api.link(link.code), link);
  }
  assert.equal((await api.list()).length, 2, "the same URL twice makes two links");
});

test("the fields given come back, and text stays text", async (t) => {
  const { api } = await startCurto(t);
  const fields = {
    title: `<b>"Größe"</b> \\ '); DROP TABLE links; -- 🍕`,
    tags: ["spring sale", "日本", "a,b"],
    redirect_type: 308,
    forward_query: false,
    expires_at: "2040-06-01T09:00:00Z",
  };
  const link = await api.create({ ...fields, custom_alias: "cafe\u0301" });
  assert.deepEqual(link, { ...link, ...fields, code: "caf\u00e9" });
  assert.deepEqual(await api.link("cafe\u0301"), link);
});

test("a time is an instant, whatever the server's zone, and needs an offset", async (t) => {
  const install = await Install.create(t);
  const api = (await install.serve({}, { env: { TZ: "Pacific/Auckland" } })).api(await install.key());
  const { code } = await api.create({ expires_at: "2040-06-01T12:00:00+03:00" });
  assert.equal((await api.link(code)).expires_at, "2040-06-01T09:00:00Z");
  const reply = await api.post("/v1/links", { long_url, expires_at: "2040-06-01T12:00:00" });
  assertProblem(reply, 422, { field: "expires_at", detail: /offset/ });
});

test("a bad field is refused by name, with its cause, and nothing is stored", async (t) => {
  const { api } = await startCurto(t, { "aliases.protected_names": "paypal" });
  for (const [field, value, detail] of [
    ["long_url", undefined, /required/],
    ["long_url", 7, /string|text/],
    ["long_url", "", /empty/],
    ["long_url", "javascript:alert(1)", /http/],
    ["long_url", "ftp://example.com/f", /http/],
    ["long_url", "https://user:password@example.com/", /credentials/],
    ["long_url", "http://0x7f.1/", /loopback/],
    ["long_url", "http://[::ffff:10.0.0.1]/", /private/],
    ["long_url", "http://wiki.internal/", /internal/],
    ["long_url", `https://example.com/${"a".repeat(1_000_000)}`, /16,384/],
    ["custom_alias", "a".repeat(256), /255/],
    ["custom_alias", "v1", /reserved/],
    ["custom_alias", "Admin/x", /reserved/],
    ["custom_alias", "l0gin", /reserved/],
    ["custom_alias", "menu+", /preview/],
    ["custom_alias", "a\r\nb", /control/],
    ["custom_alias", "a/../b", /segment/],
    ["custom_alias", "oh-shit", /offensive/],
    ["custom_alias", "p\u0430ypal", /protected/],
    ["custom_alias", ["a"], /string|text/],
    ["expires_at", "tomorrow", /RFC 3339/],
    ["expires_at", "2041-02-29T00:00:00Z", /exist/],
    ["expires_at", "2001-01-01T00:00:00Z", /past/],
    ["redirect_type", 303, /301/],
    ["redirect_type", 1e30, /number|integer|301/],
    ["title", "a\u0000b", /control/],
    ["title", "a".repeat(100_000), /limit/],
    ["tags", "food", /list|array/],
    ["tags", ["a\nb"], /control/],
    ["tags", Array.from({ length: 1000 }, (_, i) => `tag${i}`), /at most 50/],
    ["forward_query", "no", /true|boolean/],
    ["idempotency_key", "a".repeat(1000), /limit/],
    ["domain", "go.example.org", /domain/],
    ["expires", "2040-06-01T09:00:00Z", /expires/],
  ]) {
    assertProblem(await api.post("/v1/links", { long_url, [field]: value }), 422, { field, detail });
  }
  assert.deepEqual(await api.list(), []);
});

test("a body that is not a JSON object is refused with its cause", async (t) => {
  const { api } = await startCurto(t);
  const start = `{"long_url":"${long_url}"`;
  for (const [body, detail] of [
    ["", /JSON/],
    [start, /JSON/],
    [`${start}} {}`, /JSON/],
    [`long_url=${long_url}`, /JSON/],
    ["[]", /object/],
    [`${start},"title":"a\nb"}`, /JSON/],
    [`${start},"title":"\\ud800"}`, /surrogate|JSON/],
    [Buffer.from(`${start},"title":"\xff"}`, "latin1"), /UTF-8/],
    [`${start},"tags":${"[".repeat(32)}${"]".repeat(32)}}`, /32/],
    ["[".repeat(1_000_000), /32/],
  ]) {
    const reply = await api.post("/v1/links", body);
    assert.ok([400, 413, 422].includes(reply.status), `${reply.status} to ${body.slice(0, 80)}`);
    assert.match(reply.body.detail, detail);
  }
  assert.deepEqual(await api.list(), []);
  assert.equal((await api.post("/v1/links", `${start}}`.padEnd(8 * 2 ** 20))).status, 201, "8 MB is within the limit");
});

test("a setting admits private destinations, but never the service itself", async (t) => {
  const { api, server } = await startCurto(t, { "destinations.allow_private": true });
  const { code } = await api.create({ long_url: "http://wiki/start" });
  assert.equal(await server.follow(`/${code}`), "http://wiki/start");
  assertProblem(await api.post("/v1/links", { long_url: `${server.origin}/a` }), 422, { detail: /own/ });
});

test("an alias is taken for good, and so are its loose spellings for other workspaces", async (t) => {
  const { api, server, install } = await startCurto(t);
  const other = server.api(await install.key({ workspace: "other" }));
  await api.create({ custom_alias: "menu" });
  const assertTaken = async (client, custom_alias) =>
    assertProblem(await client.post("/v1/links", { long_url, custom_alias }), 409, { field: "custom_alias" });
  await assertTaken(api, "menu");
  for (const alias of ["menu", "MENU", "menu!", "menu/"]) await assertTaken(other, alias);
  await api.remove("menu");
  await assertTaken(api, "menu");
  await assertTaken(other, "menu");
  await assertTaken(api, (await api.create()).code);
});

test("a change of the code length breaks no link", async (t) => {
  const install = await Install.create(t);
  const key = await install.key();
  const codes = [];
  for (const length of [5, 22, 7]) {
    const server = await install.serve({ "codes.length": length });
    codes.push((await server.api(key).create({ long_url })).code);
    assert.equal(codes.at(-1).length, length);
    for (const code of codes) assert.equal(await server.follow(`/${code}`), long_url);
    await server.stop();
  }
});

test("each install has codes of its own", async (t) => {
  const [first, second] = [await startCurto(t), await startCurto(t)];
  assert.notEqual((await first.api.create()).code, (await second.api.create()).code);
});

test("a bulk call answers each item in order, with a link or a problem", async (t) => {
  const { api, server } = await startCurto(t);
  const [first, invalid, twice, notAnObject, last] = await api.bulk([
    { long_url, custom_alias: "first" },
    { long_url: "ftp://example.com/f" },
    { long_url: "https://example.com/other", custom_alias: "first" },
    long_url,
    { long_url },
  ]);
  assertProblem(invalid, 422, { field: "long_url" });
  assertProblem(twice, 409, { field: "custom_alias" });
  assertProblem(notAnObject, 422);
  for (const { code } of [first, last]) assert.equal(await server.follow(`/${code}`), long_url);
  assert.equal((await api.list()).length, 2);
});

test("a bulk call takes 1,000 items and no more", async (t) => {
  const { api } = await startCurto(t);
  const items = Array.from({ length: 1001 }, (_, i) => ({ long_url: `${long_url}/${i}` }));
  const refusal = await api.post("/v1/links/bulk", { items });
  assert.ok([413, 422].includes(refusal.status));
  assert.match(refusal.body.detail, /1,?000/);
  assertProblem(await api.post("/v1/links/bulk", {}), 422, { field: "items" });
  assert.deepEqual(await api.list(), []);

  items.pop();
  const links = await api.bulk(items);
  assert.deepEqual(
    links.map((link) => ({ long_url: link.long_url })),
    items,
  );
  assert.equal(new Set(links.map((link) => link.code)).size, 1000);
});

test("an idempotency key gives the same link again, also after a crash, within its workspace", async (t) => {
  const { api, server, install, key } = await startCurto(t);
  const fields = { long_url, custom_alias: "order", idempotency_key: "k1" };
  const link = await api.create(fields);
  assert.deepEqual(await api.create(fields), link);
  const byHeader = await api.post("/v1/links", { custom_alias: "order", long_url }, { "idempotency-key": "k1" });
  assert.deepEqual([byHeader.status, byHeader.body], [201, link]);
  assert.deepEqual(await api.bulk([fields]), [link]);
  for (const change of [{ long_url: `${long_url}2` }, { title: "Other" }, { custom_alias: "other" }]) {
    assertProblem(await api.post("/v1/links", { ...fields, ...change }), 422, { field: "idempotency_key" });
  }

  await server.kill();
  const next = await install.serve();
  assert.equal((await next.api(key).create(fields)).created_at, link.created_at);
  assert.deepEqual(await next.api(key).codes(), ["order"]);
  const other = next.api(await install.key({ workspace: "other" }));
  assert.notEqual((await other.create({ idempotency_key: "k1" })).code, link.code);
});

test("a refused create does not use up its idempotency key", async (t) => {
  const { api } = await startCurto(t);
  await api.create({ custom_alias: "taken" });
  assertProblem(await api.post("/v1/links", { long_url, custom_alias: "taken", idempotency_key: "k1" }), 409);
  await api.create({ long_url, custom_alias: "free", idempotency_key: "k1" });
});

test("reuse_existing finds the workspace's own active link with the same settings", async (t) => {
  const { api, server, install } = await startCurto(t);
  const reuse = async (fields, client = api) =>
    (await client.post("/v1/links", { long_url, reuse_existing: true, ...fields })).body.code;
  const { code } = await api.create({ long_url });
  assert.equal(await reuse({ long_url: "HTTPS://EXAMPLE.com:443/page" }), code);

  const others = [await reuse({}, server.api(await install.key({ workspace: "other" })))];
  for (const fields of [
    { long_url: `${long_url}#top` },
    { redirect_type: 301 },
    { forward_query: false },
    { expires_at: "2040-06-01T09:00:00Z" },
    { custom_alias: "named" },
  ]) {
    others.push(await reuse(fields));
  }
  await api.remove("named");
  await api.edit(code, { status: "disabled" });
  others.push(await reuse());
  assert.equal(new Set([code, ...others].filter(Boolean)).size, 8);
});

test("creation is limited for each account, bulk items included", async (t) => {
  const { server, install } = await startCurto(t, { "limits.create_per_minute": 3 });
  const api = server.api(await install.key({ workspace: "busy" }));
  const items = await api.bulk(Array(5).fill({ long_url }));
  assert.deepEqual(
    items.map((item) => item.status),
    ["active", "active", "active", 429, 429],
  );
  const reply = await api.post("/v1/links", { long_url });
  assertProblem(reply, 429, { detail: /3/ });
  assert.ok(Number(reply.headers["retry-after"]) >= 1);
  assert.equal(await server.follow(`/${items[0].code}`), long_url);
  await server.api(await install.key({ workspace: "quiet" })).create();
});

test("every call needs a key, and a viewer's changes nothing", async (t) => {
  const { api, server, install, key } = await startCurto(t);
  const link = await api.create();
  const path = linkPath(link.code);
  const writes = [
    ["POST", "/v1/links", { long_url }],
    ["POST", "/links", { long_url }],
    ["POST", "/v1/links/bulk", { items: [{ long_url }] }],
    ["PATCH", path, { long_url }],
    ["DELETE", path],
  ];
  const reads = ["/v1/links", path, `${path}/stats`, "/v1/stats"].map((target) => ["GET", target]);
  for (const wrong of [undefined, "wrong", key.slice(0, -1), `${key}a`]) {
    for (const call of [...writes, ...reads]) {
      const reply = await server.api(wrong).call(...call);
      assertProblem(reply, 401);
      assert.match(reply.headers["www-authenticate"], /^Bearer/);
    }
  }
  const viewer = server.api(await install.key({ workspace: "default", role: "viewer" }));
  for (const call of writes) assertProblem(await viewer.call(...call), 403);
  for (const call of reads) assert.equal((await viewer.call(...call)).status, 200);
  assert.deepEqual(await api.list(), [link]);
});
