import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertProblem,
  eventually,
  Install,
  inParallel,
  requestText,
  sqliteOnly,
  startCurto,
} from "./support/curto.mjs";
import { openapi } from "./support/openapi.mjs";

const HOME = "https://example.com/";

test("a first start needs no settings, and says what to do next", async (t) => {
  const server = await (await Install.create(t)).serve();
  const api = server.api();
  for (const path of ["/health", "/health/ready"]) await api.expect(200, "GET", path);
  assert.deepEqual(await api.expect(200, "GET", "/v1/openapi.json"), openapi);
  await eventually(() => assert.match(server.log, /schema version \d+.*\/admin\/setup#\S+ to make the first account/s));
});

test("an unknown call or method gets a problem, and each reply its own request ID", async (t) => {
  const { api } = await startCurto(t);
  const [unknown, wrongMethod] = [await api.get("/v1/nothing"), await api.call("PUT", "/v1/links", {})];
  assertProblem(unknown, 404);
  assertProblem(wrongMethod, 405);
  assert.deepEqual(wrongMethod.headers.allow.split(", ").sort(), ["GET", "POST"]);
  assert.notEqual(unknown.headers["x-request-id"], wrongMethod.headers["x-request-id"]);
});

test("servers with one role each make a whole service, and follow each other's changes", async (t) => {
  const install = await Install.create(t);
  const key = await install.key();
  const [apiServer, redirector] = await inParallel(2, (i) => install.serve({ roles: ["api", "redirect"][i] }));
  await install.serve({ roles: "worker" });
  const api = apiServer.api(key);
  const { code } = await api.create();
  assert.equal(await redirector.follow(`/${code}`), HOME);
  assert.equal(await apiServer.follow(`/${code}`), 404);
  assertProblem(await redirector.api(key).post("/v1/links", { long_url: HOME }), 404);
  await eventually(async () => assert.equal((await api.link(code)).clicks, 1));

  const leadsTo = (place) =>
    eventually(async () => assert.equal(await redirector.follow(`/${code}`), place), { seconds: 10 });
  await api.edit(code, { long_url: `${HOME}new` });
  await leadsTo(`${HOME}new`);
  await api.remove(code);
  await leadsTo(404);
});

test("a cache far smaller than the links still gives each its own destination", async (t) => {
  const { api, server } = await startCurto(t, { "cache.size": "1MB" });
  const links = await api.bulk(
    Array.from({ length: 500 }, (_, i) => ({ long_url: `${HOME}${i}/${"a".repeat(8000)}` })),
  );
  await inParallel(4, async () => {
    for (const link of links) assert.equal(await server.follow(`/${link.code}`), link.long_url);
  });
});

test("at the cap on connections, idle ones make room and busy ones do not", sqliteOnly, async (t) => {
  const { server, key } = await startCurto(t, { "limits.connections": 3, threads: 1 });
  const health = requestText("GET /health HTTP/1.1");
  const idle = await server.connect();
  await idle.exchange(health);

  const body = JSON.stringify({ long_url: HOME });
  const headers = { Authorization: `Bearer ${key}`, "Content-Length": body.length, Expect: "100-continue" };
  const busy = [];
  while (busy.length < 3) {
    busy.push(await server.connect());
    assert.equal((await busy.at(-1).exchange(requestText("POST /v1/links HTTP/1.1", headers))).status, 100);
  }
  assert.equal(await idle.closed(), "");
  assertProblem(await (await server.connect()).exchange(health), 503, { detail: /connections/ });

  for (const wire of busy) assert.equal((await wire.exchange(body)).status, 201);
  assert.equal((await (await server.connect()).exchange(health)).status, 200);
});

test("a server that runs out of file descriptors goes on", sqliteOnly, async (t) => {
  const install = await Install.create(t);
  await install.output(["shorten", HOME, "--alias", "menu"]);
  const server = await install.serve({}, { wrapper: ["prlimit", "--nofile=100"] });
  await inParallel(200, () => server.connect());
  assert.equal(await server.follow("/menu"), HOME);
});

test("the client is the rightmost forwarded address that is no trusted proxy", async (t) => {
  // The addresses are only text in a header. The first is in the United States, and the second in Germany.
  const forwarded = { "x-forwarded-for": "8.8.8.8, 141.1.1.1, 10.0.0.5" };
  for (const [trusted_proxies, expected] of [
    ["loopback,10.0.0.0/8", ["DE"]],
    ["loopback,10.0.0.0/8,141.1.0.0/16", ["US"]],
    [undefined, []],
    ["10.0.0.0/8", []],
  ]) {
    const { api, server } = await startCurto(t, { trusted_proxies });
    await server.visit(`/${(await api.create()).code}`, forwarded);
    await eventually(async () => {
      const { clicks, countries } = await api.stats();
      const known = countries.map(({ name }) => name).filter((name) => /^[A-Z]{2}$/.test(name));
      assert.deepEqual({ clicks, known }, { clicks: 1, known: expected });
    });
  }
});
