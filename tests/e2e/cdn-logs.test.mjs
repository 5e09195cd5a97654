// The batches of Cloudflare and Fastly are written from their documentation. tests/e2e/edge has Varnish's own.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { assertProblem, BROWSER, eventually, sqliteOnly, startCurto } from "./support/curto.mjs";

const TOKEN = "a-token-for-the-logs";
const lines = (rows, end = "\n") => rows.map((row) => JSON.stringify(row) + end).join("");
let serial = 0;

const logpush = (path, fields) => ({
  RayID: `ray${++serial}`,
  EdgeStartTimestamp: Date.now() * 1e6,
  EdgeResponseStatus: 302,
  CacheCacheStatus: "hit",
  ClientIP: "203.0.113.7",
  ClientCountry: "pt",
  ClientRequestHost: "s.example.org",
  ClientRequestMethod: "GET",
  ClientRequestURI: path,
  ClientRequestReferer: "https://news.example.com/today",
  ClientRequestUserAgent: BROWSER,
  ...fields,
});

const plain = (path, fields) => ({
  id: String(++serial),
  time: Math.floor(Date.now() / 1000),
  cache: "HIT",
  status: 302,
  method: "GET",
  host: "s.example.org",
  path,
  client: "203.0.113.7",
  user_agent: BROWSER,
  referrer: "(null)",
  ...fields,
});

async function start(t, settings) {
  const started = await startCurto(t, { "cdn.provider": "generic", "cdn.log_token": TOKEN, ...settings });
  const sendTo = (server, body, headers) => server.api(TOKEN).post("/v1/cdn/logs", body, headers);
  // Clicks are counted in order, so once a later one shows, nothing else is on its way.
  const statsOf = async (code) => {
    const marker = await started.api.create();
    await sendTo(started.server, lines([plain(`${new URL(marker.short_url).pathname}`)]));
    await eventually(async () => assert.equal((await started.api.stats(marker.code)).clicks, 1));
    return await started.api.stats(code);
  };
  return { ...started, sendTo, statsOf, send: (body, headers) => sendTo(started.server, body, headers) };
}

test("Logpush: hits count once, with what is known of them, and what reached curto does not", async (t) => {
  const { install, server, api, send, sendTo, statsOf } = await start(t);
  await api.create({ custom_alias: "menu" });
  const gzip = { "content-encoding": "gzip" };
  assert.equal((await send(gzipSync('{"content":"tests"}'), gzip)).status, 200);

  await server.visit("/menu", { "x-forwarded-for": "203.0.113.7" });
  const anHourAgo = new Date(Math.floor(Date.now() / 60_000 - 60) * 60_000).toISOString().replace(".000", "");
  const batch = lines([
    ...["miss", "expired", "revalidated", "dynamic", "bypass"].map((state) =>
      logpush("/menu", { CacheCacheStatus: state }),
    ),
    logpush("/menu?utm_source=mail"),
    logpush("/MENU.", { CacheCacheStatus: "stale", EdgeStartTimestamp: anHourAgo }),
    logpush("/menu", { ClientRequestUserAgent: "Twitterbot/1.0" }),
    logpush("/menu", { ClientRequestMethod: "HEAD" }),
    logpush("/menu", { EdgeResponseStatus: 200 }),
    ...["/unknown", "", "/%ff", "/"].map((path) => logpush(path)),
  ]);
  assert.deepEqual((await send(gzipSync(batch), gzip)).body, { lines: 14, clicks: 3, unreadable: 0, problem: null });
  await eventually(async () => assert.equal((await api.stats("menu")).clicks, 3));
  await sendTo(await install.serve({ roles: "api" }), batch.replaceAll("\n", "\r\n"));

  const { clicks, bots, uniques, countries, referrers } = await statsOf("menu");
  assert.deepEqual({ clicks, bots, uniques }, { clicks: 3, bots: 1, uniques: 1 });
  assert.equal(countries.find(({ name }) => name === "PT").clicks, 2);
  assert.equal(referrers.find(({ name }) => name === "news.example.com").clicks, 2);
  const { series } = await api.expect(200, "GET", "/v1/links/menu/stats?interval=minute");
  assert.equal(series.find(({ start }) => start === anHourAgo).clicks, 1);
});

test("Fastly: its states, custom domains, a base path, and a link that has since gone", async (t) => {
  const { api, send, statsOf } = await start(t, { url: "https://s.example.org/s" });
  await api.expect(201, "POST", "/v1/domains", { name: "go.example.org" });
  await api.create({ custom_alias: "menu" });
  await api.create({ custom_alias: "menu", domain: "go.example.org" });
  await api.edit("menu", { status: "disabled" });
  await send(
    lines([
      ...["HIT", "HIT-STALE", "HIT-CLUSTER-WAIT", "MISS", "PASS", "HITPASS"].map((cache) =>
        plain("/s/menu", { cache }),
      ),
      plain("/s/menu", { purpose: "prefetch;prerender" }),
      plain("/s/menu", { host: "GO.example.org:443", status: "301", time: String(Date.now()) }),
    ]),
  );
  assert.equal((await statsOf("menu")).clicks, 3);
  assert.equal((await api.expect(200, "GET", "/v1/links/menu/stats?domain=go.example.org")).clicks, 1);
});

test("an erased workspace gets no clicks", async (t) => {
  const { install, server, send } = await start(t);
  const owner = server.api(await install.key({ workspace: "leaving", role: "owner" }));
  const { code } = await owner.create();
  await owner.expect(204, "DELETE", `/v1/workspaces/${(await owner.expect(200, "GET", "/v1/workspace")).id}`);
  await eventually(async () => assert.equal(await server.follow(`/${code}`), 404));
  assert.equal((await send(lines([plain(`/${code}`)]))).body.clicks, 0);
});

test("a large batch that is sent twice at once counts once, even with equal lines", async (t) => {
  const { api, send, statsOf } = await start(t);
  const { code } = await api.create();
  const half = gzipSync(lines([plain(`/${code}`)]).repeat(4500));
  const batch = Buffer.concat([half, half]);
  for (const reply of await Promise.all([send(batch), send(batch)])) assert.equal(reply.body.lines, 9000);
  assert.equal((await statsOf(code)).clicks, 9000);
});

test("a line counts once, however it is cut into batches and whichever node gets it", async (t) => {
  const { api, install, send, sendTo, statsOf } = await start(t);
  const { code } = await api.create();
  const now = Math.floor(Date.now() / 1000);
  const log = Array.from({ length: 5000 }, (_, index) => plain(`/${code}`, { time: now - (index % 3) * 86_400 }));
  assert.equal((await send(lines(log.slice(0, 300)))).body.clicks, 300);
  assert.equal((await send(lines(log.slice(200, 500).reverse()))).body.clicks, 200);
  const other = await install.serve({ roles: "api" });
  assert.equal((await sendTo(other, gzipSync(lines(log, "\r\n")))).body.clicks, 4500);
  assert.equal((await send(lines(log.slice(4000)))).body.clicks, 0);
  assert.equal((await statsOf(code)).clicks, 5000);
});

test("bad lines are named and passed over, and a damaged batch counts nothing", sqliteOnly, async (t) => {
  const { api, send, statsOf } = await start(t);
  const { code } = await api.create();
  const path = `/${code}`;
  const old = plain(path, { time: "2020-01-01T00:00:00Z" });
  const mixed = await send(
    `\ufeff${lines([plain(path)])}\n{"time":\n${lines([old, plain(path, { time: "noon" }), []])}`,
  );
  assert.deepEqual(mixed.body, { lines: 5, clicks: 1, unreadable: 4, problem: "Line 3: It is not a JSON object." });
  assert.equal((await send("")).body.lines, 0);

  const lacking = lines([logpush(path, { CacheCacheStatus: undefined })]);
  assertProblem(await send(lacking), 422, { field: "CacheCacheStatus", detail: /Line 1: It lacks the field/ });
  assertProblem(await send(lines([old])), 422, { detail: /7 days/ });
  const many = gzipSync(lines(Array.from({ length: 5000 }, () => plain(path))));
  assertProblem(await send(many.subarray(0, -10)), 400, { detail: /cut short/ });
  assertProblem(await send(gzipSync("a".repeat(2 ** 21))), 413, { detail: /1 MB/ });
  assert.equal((await statsOf(code)).clicks, 1);
});

test("only the token is taken, and before the body is read", sqliteOnly, async (t) => {
  const { server, key } = await start(t);
  for (const secret of [undefined, key, `${TOKEN}x`])
    assertProblem(await server.api(secret).post("/v1/cdn/logs", "{}"), 401);
  const wire = await server.connect();
  const reply = await wire.exchange("POST /v1/cdn/logs HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100000\r\n\r\n");
  assert.equal(reply.status, 401);
  assertProblem(await server.api(TOKEN).get("/v1/links"), 401);
});

test("Fastly's challenge names the service", sqliteOnly, async (t) => {
  const { server } = await start(t, { "cdn.provider": "fastly", "cdn.id": "abc123", roles: "api" });
  const reply = await server.visit("/.well-known/fastly/logging/challenge");
  assert.equal(reply.text, `${createHash("sha256").update("abc123").digest("hex")}\n`);
});
